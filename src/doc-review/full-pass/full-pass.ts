// The full-pass workflow: survey a note, decide what becomes of it, and edit it.

import type { Reply } from "../../core/operation/operation.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { unique } from "../../util/text/text.ts";
import type { FullPassRequest } from "../doc-review.ts";
import { FileCache } from "../documents/file-cache.ts";
import { withFrontMatter } from "../documents/note-parts.ts";
import type { Companions } from "../editing/companions.ts";
import { runWorkflow, type Workflow } from "../editing/editing.ts";
import type { Editor } from "../editing/editor.ts";
import { conflictHalt, conflictOf, publish } from "../editing/publish.ts";
import type { WorkflowReport } from "../editing/workflow-report.ts";
import { isDecision, packetFile, packetOf } from "../packets/packets.ts";
import { Results } from "../results/results.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import { type Forecast, forecast } from "./forecast.ts";
import { handBack, type Improvement, improve } from "./improve.ts";
import { skipping } from "./note-survey.ts";
import { packetText } from "./packet-text.ts";

/** Only a dry run has the fields of a forecast. */
export type FullPassReport = WorkflowReport & Partial<Forecast>;

/** Surveys a note, decides what is to become of it, and for one that is kept edits it and surveys it again. */
export function fullPass(context: ReviewContext, request: FullPassRequest): Promise<Reply<FullPassReport>> {
  const workflow: Workflow = {
    name: "full-pass",
    options(earlier) {
      const skip = request.skip && unique(request.skip.map((name) => name.trim()).filter(Boolean));
      // A misspelt name is refused before a run is made.
      if (skip) skipping(new FileCache(context.layout), skip);
      return {
        direction: (request.direction ?? earlier?.direction) || undefined,
        skip: skip ?? earlier?.skip,
        reuses_reviews: earlier ? earlier.reuses_reviews : true,
      };
    },
    perform,
  };
  return (request.dry_run ? forecast : runWorkflow)(context, request, workflow);
}

async function perform(editor: Editor): Promise<"published" | "no-change"> {
  const { subject, record, fileCache } = editor;
  const improvement = await improve(editor);
  const { text, packet, closing, resolution } = improvement;
  const companions = companionsOf(editor, improvement);
  if (text !== subject.note.text) {
    await publish(editor, text, { packet, closing, direction: record.direction }, companions);
    return "published";
  }
  // A pass that changes no text takes no approval.
  const original = { note: subject.note.path, original_sha256: sha256(subject.bytes) };
  const conflict = conflictOf(fileCache.layout, original, record.brief);
  if (conflict) throw conflictHalt(editor, `Nothing is published, since ${conflict}.`, "packet.md");
  editor.write(companions);
  if (resolution === "pending" && !isDecision(packetOf(fileCache, subject.note.path).resolution))
    throw handBack(editor);
  return "no-change";
}

/** The results and the packet that go with the text which the note is left with. The packet is last, as the sign that all are there. */
function companionsOf(
  { fileCache, subject, record, unjudged }: Editor,
  { text, survey: { results }, packet, closing, resolution }: Improvement,
): Companions {
  const [{ note, folder }, files, target] = [subject, new Results(fileCache), packet["merge-target"]];
  const leftOut = [...(record.skip ?? []), ...unjudged.map(({ criterion }) => criterion)];
  const provenance = {
    note: note.path,
    "start-sha256": sha256(note.text),
    "final-sha256": sha256(text),
    "merge-target-sha256": target === null ? undefined : fileCache.versionOf(target),
    direction: record.direction,
    "left-out": leftOut.length > 0 ? leftOut : undefined,
    run: folder.path,
    resolution,
  };
  return Object.fromEntries([
    ...results.map(({ criterion, head, text }) => [files.fileOf(note.path, criterion.id), withFrontMatter(head, text)]),
    [packetFile(fileCache.layout, note.path), packetText(packet, closing, provenance)],
  ]);
}
