// Edits a task's deliverable, and declares and audits the rules on it.

import * as z from "zod/mini";
import { VouchError } from "../../../core/errors/errors.ts";
import { listOf, optional } from "../../../core/input/input-fields.ts";
import { faultOf } from "../../../core/input/json-limits.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import type { FileCopy } from "../../../core/measurement/work-facts.ts";
import { exact, fileFields, fullField, revisionNumber } from "../../../core/work/work-fields.ts";
import { isIdentical } from "../../../util/json/json.ts";
import { unique } from "../../../util/text/text.ts";
import { type Projection, refsOf } from "../document/document.ts";
import { contentOf, type Draft, rewound, stampsSince } from "../document/history.ts";
import { type Revised, replyTo } from "../work-context/feedback.ts";
import { type ProjectionView, type RuleView, viewProjection, viewRule } from "../work-context/rule-views.ts";
import {
  defineWorkRead,
  defineWorkWrite,
  requireNewest,
  requireOwner,
  save,
  type WorkContext,
} from "../work-context/work-context.ts";
import { adopt } from "./adopt.ts";
import { Batch, badEdit } from "./batch.ts";
import { declare } from "./declare-rules.ts";
import { type Edit, editSchema, sourceEditFields } from "./edit-schema.ts";
import { applyEdit } from "./edits.ts";

/** A file as checkout code left it. */
export interface FileState {
  path: string;
  version: string;
  sha256: string;
  written: boolean;
}

export interface Edited extends Revised {
  sha256: string | null;
  changedPaths: string[];
  /** Whether the edit was made from an older revision. */
  rebased: boolean;
  /** Null where the content is too long for a reply. `more` then prints it. */
  content: string | null;
  more: string | null;
  /** The rules after the edit, which may have moved them. Null where the reply has no room left for them. */
  rules: RuleView[] | null;
  projections: ProjectionView[] | null;
  /** For an edit through a file: whether ordinary edits to the file were adopted, and the file's state afterwards. */
  adopted?: boolean;
  file?: FileState;
}

/** Checkout code reads a `file` before the call. If it arrives unread, the caller has no checkout. */
export function requireFileRead(file: string | undefined, measured: unknown): void {
  if (file === undefined || measured !== undefined) return;
  throw new VouchError(
    "no_repository",
    "A file can be used only where a checkout is at hand.",
    "Give its content instead.",
  );
}

export function requireDeliverable({ task, revision, work }: Draft): { content: string; sha256: string } {
  const { content, sha256 } = contentOf(work);
  if (content !== null) return { content, sha256 };
  const hint = `Start one with: vouch work ${task.ref} artifact-edit ${revision} '[{"op":"set","path":"","value":{}}]'`;
  throw new VouchError("not_found", `${task.ref} has no deliverable at revision ${revision}.`, hint);
}

interface Editing {
  revision: number;
  edits: Edit[];
  full?: boolean | undefined;
}

async function edit(
  workContext: WorkContext,
  act: string,
  { revision, edits, full }: Editing,
  file?: FileCopy,
): Promise<Edited> {
  await requireOwner(workContext, "edit its deliverable");
  if (edits.length === 0 && !file)
    throw badEdit("The batch is empty.", 'Give edits such as [{"op":"set","path":"/phase","value":2}].');
  // An edit that declares coverage is never rebased, since a rule is declared on what its writer has seen. It may be
  // repeated.
  const hasCoverage = edits.some((edit) => edit.op === "source" && edit.coverage);
  const evidence = await workContext.gather(edits.flatMap((edit) => (edit.op === "source" ? edit.ref : [])));
  const batch = new Batch(workContext.task.ref, workContext.work);
  const adopted = file && (await adopt(workContext, batch, file, revision));
  batch.unseen =
    revision === workContext.revision || hasCoverage
      ? []
      : await stampsSince(workContext.context, workContext.task, revision);
  for (const [index, edit] of edits.entries()) {
    try {
      applyEdit(batch, edit, evidence);
      if (edit.op !== "source" || !edit.coverage) continue;
      const { path, ref, pick, coverage } = edit;
      batch.work = await declare(
        workContext,
        batch.work,
        { ...coverage, path, op: "includesSource", selection: { ref, pick } },
        evidence,
      );
    } catch (error) {
      if (!(error instanceof VouchError) || edits.length === 1) throw error;
      throw new VouchError(
        error.code,
        `Edit ${index + 1} of ${edits.length}, and so the batch, is refused: ${error.message}`,
        error.hint,
      );
    }
  }
  if (hasCoverage && !isIdentical(batch.work, workContext.work)) requireNewest(workContext, revision);
  const fault = batch.work.artifact === undefined ? undefined : faultOf(batch.work.artifact);
  if (fault) throw badEdit(`The deliverable ${fault}.`, "Flatten it.");

  const reasons = unique([
    ...(adopted ? [`Adopted from ${file.name}`] : []),
    ...edits.flatMap((edit) => ("reason" in edit ? edit.reason : [])),
  ]);
  const saved = await save(workContext, { act, work: batch.work, stamps: batch.stamps, reasons });
  const { content, sha256 } = contentOf(saved.work);
  const fits = full || file || Buffer.byteLength(content ?? "") <= LIMITS.replyBytes;
  const sources = await saved.gather(refsOf(saved.work));
  const reply = await replyTo(workContext, saved, sources);
  const declared = {
    rules: saved.work.rules.map((rule) => viewRule(rule, sources)),
    projections: saved.work.projections.map(viewProjection),
  };
  const hasRoom = full || Buffer.byteLength(JSON.stringify([reply, content, declared])) <= LIMITS.replyBytes;
  return {
    ...reply,
    sha256,
    changedPaths: saved.revision > workContext.revision ? unique(batch.stamps.map(({ path }) => path)) : [],
    rebased: revision < workContext.revision,
    content: fits ? content : null,
    more: fits ? null : `vouch work ${workContext.task.ref} render`,
    ...(hasRoom ? declared : { rules: null, projections: null }),
    adopted,
  };
}

export const artifactEdit = defineWorkWrite({
  summary:
    "Edit the deliverable: all of a batch, or none. From an old revision it is accepted unless it overlaps a later edit",
  rebases: true,
  publishes: true,
  fields: () => ({
    edits: exact(listOf(editSchema(), LIMITS.batchLength), "The edits, each with op and path"),
    full: fullField(),
    ...fileFields("Take in this file's ordinary edits first, then write the result to it"),
    file_revision: optional(
      revisionNumber(),
      "The revision that the file was made from, if not the one that Vouch last wrote to it",
    ),
  }),
  handler(workContext, input, file: FileCopy | undefined) {
    requireFileRead(input.file, file);
    return edit(workContext, "artifact-edit", input, file);
  },
});

export const artifactSource = defineWorkWrite({
  summary: "Copy parts of a source into the deliverable, where all who read the task will see them",
  rebases: true,
  fields: () => ({
    source: exact(
      z.strictObject(sourceEditFields()),
      "path, ref and pick; with coverage, a rule that keeps asking for them",
    ),
    full: fullField(),
  }),
  handler: (workContext, { revision, source, full }) =>
    edit(workContext, "artifact-source", { revision, full, edits: [{ op: "source", ...source }] }),
});

export interface Rendered {
  revision: number;
  content: string;
  sha256: string;
  projections: (ProjectionView & Pick<Projection, "batches">)[];
}

export const artifactRender = defineWorkRead({
  summary: "Give the deliverable's exact JSON, with its hash and what its projections have on record",
  fields: () => ({ revision: optional(revisionNumber(), "An earlier revision") }),
  async handler(workContext, { revision }): Promise<Rendered> {
    const draft = await rewound(workContext.context, workContext, revision ?? workContext.revision);
    const projections = draft.work.projections.map((one) => ({ ...viewProjection(one), batches: one.batches }));
    return { revision: draft.revision, ...requireDeliverable(draft), projections };
  },
});
