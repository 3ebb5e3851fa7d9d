// The full-pass workflow: survey a note, decide what becomes of it, and edit it.

import { sha256 } from "../../util/hash/hash.ts";
import { shellWord } from "../../util/text/text.ts";
import type { FullPassRequest } from "../doc-review.ts";
import { isMarkdown } from "../documents/documents.ts";
import { callersPath } from "../documents/layout.ts";
import { withFrontMatter } from "../documents/note-parts.ts";
import type { Bounds } from "../editing/bounds.ts";
import { editRequest } from "../editing/edit-request.ts";
import { runWorkflow } from "../editing/editing.ts";
import type { Editor } from "../editing/editor.ts";
import { type Companions, conflictHalt, conflictOf, diffOf, publish, writeCompanions } from "../editing/publish.ts";
import { Halt } from "../editing/workflow-report.ts";
import { Results } from "../results/results.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import { packetFile, packetOf, packetText } from "./decision-packets.ts";
import { CLOSING_FORM, type Closing, closingIn, PACKET_FORM, type Packet, packetIn } from "./decisions.ts";
import { listed, METHODS, neighboursOf, type Survey, survey } from "./note-survey.ts";

/** Surveys a note, decides what is to become of it, and for one that is kept edits it and surveys it again. */
export function fullPass(context: ReviewContext, request: FullPassRequest) {
  return runWorkflow(context, request, {
    name: "full-pass",
    options: (earlier) => ({ direction: (request.direction ?? earlier?.direction) || undefined }),
    perform,
  });
}

const REPAIRS = 1;

async function perform(editor: Editor): Promise<"published" | "no-change"> {
  const { subject, record, fileCache } = editor;
  const { path, text: start } = subject.note;
  const earlierPacket = packetOf(fileCache, path);
  if (earlierPacket.state === "current" && earlierPacket.resolution === "pending" && record.direction === undefined)
    throw handBack(editor);
  // Instructions are read first, so a broken one is reported before any call is paid for.
  for (const step of [...METHODS, "packet", "edit", "copyedit", "closing", "repair"]) editor.instruction(step);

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
  editor.keep("packet.md", `${packet.body}\n`);
  editor.mark("packet", "done", `${packet.disposition}, update ${packet.update}`);
  if (packet.disposition !== "keep" || packet.update !== "determined")
    return leaveAsItIs(editor, initial, packet, "pending");

  async function edit(
    step: string,
    text: string,
    bounds: Bounds,
    inputs: Record<string, string | undefined>,
  ): Promise<string> {
    const edited = await editor.need(editRequest(path, text, bounds, { job: step, step, inputs }));
    editor.keep(`texts/${step}.md`, edited.text);
    editor.mark(step, edited.state, edited.reason);
    return edited.text;
  }
  const wide: Bounds = { keys: ["description"], linkable: Object.keys(neighbours) };
  // The copyeditor sees the text alone, as its reader will.
  let text = await edit("copyedit", await edit("edit", start, wide, { ...aim, packet: packet.body }), {}, {});
  if (text === start) return leaveAsItIs(editor, initial, packet, "not-required");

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
    if (closing.status === "ready") {
      await publish(
        editor,
        text,
        { packet, closing, direction: record.direction },
        companionsOf(editor, text, closed, packet, "not-required", closing),
      );
      return "published";
    }
    const defects = closing.defects.map((defect) => `- ${defect}`).join("\n");
    const repaired =
      closing.status === "repair-needed" && round <= REPAIRS
        ? await edit("repair", text, wide, { ...aim, packet: packet.body, defects })
        : text;
    if (repaired === text || repaired === start)
      return leaveAsItIs(editor, initial, packet, "pending", { ...closing, status: "hand-back" });
    text = repaired;
  }
}

type Resolution = "pending" | "not-required";

/** The results and the packet that go with the text which the note is left with. The packet is last, as the sign that all are there. */
function companionsOf(
  { fileCache, subject, record }: Editor,
  text: string,
  { results }: Survey,
  packet: Packet,
  resolution: Resolution,
  closing?: Closing,
): Companions {
  const [{ note, folder }, files, target] = [subject, new Results(fileCache), packet["merge-target"]];
  const provenance = {
    note: note.path,
    "start-sha256": sha256(note.text),
    "final-sha256": sha256(text),
    "merge-target-sha256": target === null ? undefined : fileCache.versionOf(target),
    direction: record.direction,
    run: folder.path,
    resolution,
  };
  return Object.fromEntries([
    ...results.map(({ criterion, head, text }) => [files.fileOf(note.path, criterion.id), withFrontMatter(head, text)]),
    [packetFile(fileCache.layout, note.path), packetText(packet, closing, provenance)],
  ]);
}

/** Ends a pass that changes no text, which takes no approval. */
function leaveAsItIs(
  editor: Editor,
  initial: Survey,
  packet: Packet,
  resolution: Resolution,
  closing?: Closing,
): "no-change" {
  const { note, bytes } = editor.subject;
  const { layout } = editor.fileCache;
  const conflict = conflictOf(layout, { note: note.path, original_sha256: sha256(bytes) }, editor.record.brief);
  if (conflict) throw conflictHalt(editor, `Nothing is published, since ${conflict}.`, "packet.md");
  editor.written.push(
    ...writeCompanions(layout, companionsOf(editor, note.text, initial, packet, resolution, closing)),
  );
  if (resolution === "pending") throw handBack(editor);
  return "no-change";
}

function handBack({ fileCache, subject }: Editor): Halt {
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
