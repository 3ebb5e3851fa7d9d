import { VouchError } from "../../core/errors/errors.ts";
import { shellWord } from "../../util/text/text.ts";
import { isMarkdown } from "../documents/documents.ts";
import { callersPath } from "../documents/layout.ts";
import type { Bounds } from "../editing/bounds.ts";
import { editRequest } from "../editing/edit-request.ts";
import type { Editor } from "../editing/editor.ts";
import { diffOf } from "../editing/publish.ts";
import { Halt } from "../editing/workflow-report.ts";
import { packetOf } from "../packets/packets.ts";
import { CLOSING_FORM, type Closing, closingIn, PACKET_FORM, type Packet, packetIn } from "./decisions.ts";
import { listed, METHODS, neighboursOf, type Survey, survey, surveyJobs } from "./note-survey.ts";

/** What a pass comes to. */
export interface Improvement {
  /** The text that the note is to hold, which may be the one that it has. */
  text: string;
  /** The survey of that text. */
  survey: Survey;
  packet: Packet;
  closing?: Closing;
  resolution: "pending" | "not-required";
}

const REPAIRS = 1;

/** Makes all the calls of a full pass, and publishes nothing. */
export async function improve(editor: Editor): Promise<Improvement> {
  const { subject, record, fileCache } = editor;
  const { path, text: start } = subject.note;
  const earlierPacket = packetOf(fileCache, path);
  if (earlierPacket.problem !== null)
    throw new VouchError(
      "invalid_input",
      `${earlierPacket.file} ${earlierPacket.problem}, so a decision in it cannot be read.`,
      'Mend it, or delete it. Put text that holds ": " in quotes.',
    );
  if (earlierPacket.state === "current" && earlierPacket.resolution === "pending" && record.direction === undefined)
    throw handBack(editor);
  // Instructions are read first, so a broken one is reported before any call is paid for.
  for (const step of [...METHODS, "packet", "edit", "copyedit", "closing", "repair"]) editor.instruction(step);

  for (const name of record.skip ?? []) editor.mark(name, "skipped", "Left out by --skip.");
  const { unjudged, hasGaps } = await surveyJobs(editor, start);
  editor.unjudged.push(...unjudged);
  editor.hasGaps = hasGaps;
  if (hasGaps) {
    const names = unjudged.map(({ criterion }) => shellWord(criterion)).join(" ");
    const message = `A pass that cannot judge everything exits 1. Mend the cause, or add to --skip: ${names}`;
    editor.notices.push({ code: "NO_PAIRS", message });
  }

  const aim = { direction: record.direction, brief: record.brief?.text };
  const initial = await survey(editor, "initial", start);
  const neighbours = await neighboursOf(editor);
  const packet = await editor.need({
    job: "packet",
    step: "packet",
    form: PACKET_FORM,
    inputs: { ...aim, note: start, reports: initial.reports, "other-notes": listed(neighbours) },
    accept: (answer) =>
      packetIn(answer, (target) => target !== path && isMarkdown(target) && fileCache.note(target) !== undefined),
  });
  editor.show("packet.md", `${packet.body}\n`);
  editor.mark("packet", "done", `${packet.disposition}, update ${packet.update}`);
  const untouched = { text: start, survey: initial, packet };
  if (packet.disposition !== "keep" || packet.update !== "determined") return { ...untouched, resolution: "pending" };

  async function edit(
    step: string,
    text: string,
    bounds: Bounds,
    inputs: Record<string, string | undefined>,
  ): Promise<string> {
    const edited = await editor.need(editRequest(path, text, bounds, { job: step, step, inputs }));
    editor.show(`texts/${step}.md`, edited.text);
    editor.mark(step, edited.state, edited.reason);
    return edited.text;
  }
  const wide: Bounds = { keys: ["description"], linkable: Object.keys(neighbours) };
  // The copyeditor sees the text alone, as its reader will.
  let text = await edit("copyedit", await edit("edit", start, wide, { ...aim, packet: packet.body }), {}, {});
  if (text === start) return { ...untouched, resolution: "not-required" };

  for (let round = 1; ; round++) {
    const closed = await survey(editor, `closing-${round}`, text);
    const inputs = {
      ...aim,
      packet: packet.body,
      changes: diffOf(path, start, text),
      note: text,
      reports: closed.reports,
    };
    const closing = await editor.need({
      job: `decision-${round}`,
      step: "closing",
      form: CLOSING_FORM,
      inputs,
      accept: closingIn,
    });
    editor.mark(`decision-${round}`, "done", `${closing.status}, update ${closing.update}`);
    if (closing.status === "ready") return { text, survey: closed, packet, closing, resolution: "not-required" };
    const defects = closing.defects.map((defect) => `- ${defect}`).join("\n");
    const repaired =
      closing.status === "repair-needed" && round <= REPAIRS
        ? await edit("repair", text, wide, { ...aim, packet: packet.body, defects })
        : text;
    if (repaired === text || repaired === start)
      return { ...untouched, closing: { ...closing, status: "hand-back" }, resolution: "pending" };
    text = repaired;
  }
}

export function handBack({ fileCache, subject }: Editor): Halt {
  const { file, disposition, update, merge_target, closing } = packetOf(fileCache, subject.note.path);
  const finding =
    (closing !== null && `The edited text did not hold up, and stays in ${subject.folder.path}/texts.`) ||
    (update === "undetermined" && "It is open what this note is to contribute.") ||
    `The packet advises to ${disposition} this note${merge_target === null ? "" : ` into ${merge_target}`}.`;
  const note = shellWord(callersPath(fileCache.layout, subject.note.path));
  const what = `${finding} The note is untouched. Act on the packet yourself, or say which way a new pass is to go.`;
  return new Halt("handed-back", {
    what,
    file: file ?? "",
    command: `vouch review run full-pass ${note} --direction "…"`,
  });
}
