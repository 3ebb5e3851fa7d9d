// What the editing workflows share: a run for each note, bounds on edits, approvals, and publishing.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { NO_SPEND } from "../../core/model-call/spend.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { FileCache } from "../documents/file-cache.ts";
import { callersPath, type Layout, stateFolder } from "../documents/layout.ts";
import { lockRun } from "../review-runs/lock-run.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import { isUnchanged } from "../review-runs/review-context.ts";
import { withReviewRun } from "../review-runs/review-runs.ts";
import {
  commandFor,
  hasRecord,
  type RunFolder,
  readInRun,
  readJsonInRun,
  writeInRun,
} from "../review-runs/run-folder.ts";
import { withValidation } from "../validation/validation.ts";
import { writeCompanions } from "./companions.ts";
import { Editor } from "./editor.ts";
import { bytesAt, DRAFT, savedLike } from "./original-file.ts";
import { Proposals } from "./proposals.ts";
import { closeOutbox, FINAL, MANIFEST, type Outbox, outboxFor } from "./publish.ts";
import { briefOf, runsBeside, type Subject, subjectOf } from "./subject.ts";
import { type WorkflowRecord, workflowRecord } from "./workflow-record.ts";
import { Halt, type WaitingFor, type WorkflowName, type WorkflowReport } from "./workflow-report.ts";

export interface WorkflowRequest {
  note: string;
  profile?: string | undefined;
  profile_simple?: string | undefined;
  profile_judgment?: string | undefined;
  budget?: string | undefined;
  timeout?: string | undefined;
  max_workers?: number | undefined;
  new_brief?: boolean | undefined;
}

export interface Workflow {
  name: WorkflowName;
  /** The workflow's own options, from the request or else from the record. Bad ones are refused before a run is made. */
  options(
    earlier: WorkflowRecord | undefined,
  ): Pick<WorkflowRecord, "direction" | "skip" | "reuses_reviews" | "plan" | "purpose" | "defend">;
  /** It is run from its start each time, and ends early with a `Halt`. */
  perform(editor: Editor): Promise<"published" | "no-change">;
}

/** Opens or continues the run that follows from the note's path and text. */
export async function runWorkflow(
  context: ReviewContext,
  request: WorkflowRequest,
  workflow: Workflow,
): Promise<Reply<WorkflowReport>> {
  const { layout } = context;
  const fileCache = new FileCache(layout);
  const subject = subjectOf(fileCache, workflow.name, request.note);
  const { note, folder } = subject;
  const others = runsBeside(layout, workflow.name, subject);
  for (const other of others) {
    const outbox = outboxFor(other, subject.bytes);
    if (outbox) return finishPublication(layout, other, outbox, { workflow: workflow.name, note: note.path });
  }
  const isNew = !hasRecord(folder);
  for (const other of isNew ? others : []) refuseOnceIfApproved(other, note.path);
  const recordNow = () => recordFor(layout, subject, request, workflow);
  const unpublished = isNew ? others.flatMap(unpublishedIn) : [];
  try {
    recordNow();
  } catch (error) {
    throw withNotices(error, unpublished);
  }
  stateFolder(layout, "runs");
  const release = lockRun(folder.absolute);
  let isPublished = false;
  try {
    const record = recordNow();
    writeInRun(folder, "run.json", record);
    const { budget, timeout, max_workers: workers } = record;
    const runOptions = { layout, folder, purpose: workflow.name, budget, timeout, workers };
    const { result, report, notices } = await withReviewRun(context, runOptions, (reviewRun) =>
      withValidation(
        context,
        fileCache,
        note,
        (text) => savedLike(subject.bytes, text),
        async (validation) => {
          const editor = new Editor(context, fileCache, subject, record, reviewRun, validation);
          return { editor, ending: await workflow.perform(editor).catch(asHalt) };
        },
      ),
    );
    const { editor, ending } = result;
    if (!(ending instanceof Halt && ending.status === "incomplete")) editor.proposals.keepOnly(editor.offered);
    const isOwn = (path: string) =>
      path === note.path + DRAFT || (path === note.path && ending === "published" && holdsFinal(layout, subject));
    const guard = report.guard && { ...report.guard, changed: report.guard.changed.filter((path) => !isOwn(path)) };
    const whole: WorkflowReport = {
      workflow: workflow.name,
      note: note.path,
      status: ending instanceof Halt ? ending.status : ending,
      complete: !(ending instanceof Halt) && !editor.hasGaps && isUnchanged(guard),
      steps: editor.steps,
      "waiting-for": ending instanceof Halt ? waitingFor(layout, ending, commandFor(layout, folder)) : null,
      "unapproved-edits": editor.proposals.unapproved,
      written: editor.written,
      ...report,
      guard,
      unjudged: editor.unjudged,
      flaws: fileCache.flaws,
    };
    writeInRun(folder, "report.json", whole);
    isPublished = ending === "published";
    return { ...whole, notices: [...unpublished, ...editor.notices, ...editor.proposals.notices, ...notices] };
  } finally {
    release();
    // This comes last, since after it the same command starts a run on the new text.
    if (isPublished) closeOutbox(folder);
  }
}

export function waitingFor(layout: Layout, { waiting }: Halt, command: string): WaitingFor {
  return { key: null, "approve-command": null, command, ...waiting, file: callersPath(layout, waiting.file) };
}

export function asHalt(error: unknown): Halt {
  if (error instanceof Halt) return error;
  throw error;
}

export function recordFor(
  layout: Layout,
  { note, folder }: Subject,
  request: WorkflowRequest,
  workflow: Workflow,
): WorkflowRecord {
  const earlier = hasRecord(folder) ? workflowRecord(folder) : undefined;
  const { profile, budget = earlier?.budget, timeout = earlier?.timeout, max_workers = earlier?.max_workers } = request;
  // A profile for all efforts replaces what an earlier command chose for one.
  const kept = profile === undefined ? earlier : undefined;
  const { profile_simple = kept?.profile_simple, profile_judgment = kept?.profile_judgment } = request;
  return {
    workflow: workflow.name,
    note: note.path,
    brief: earlier && !request.new_brief ? earlier.brief : briefOf(layout, note),
    profile: profile ?? earlier?.profile,
    profile_simple,
    profile_judgment,
    profiles: {
      simple: profile_simple ?? profile ?? kept?.profiles.simple,
      judgment: profile_judgment ?? profile ?? kept?.profiles.judgment,
    },
    budget,
    timeout,
    max_workers,
    ...workflow.options(earlier),
  };
}

function holdsFinal({ root }: Layout, { note, bytes, folder }: Subject): boolean {
  return bytesAt(join(root, note.path))?.equals(savedLike(bytes, readInRun(folder, FINAL) ?? "")) ?? false;
}

/** A user who repeats the command after an approval means to publish. If the note has changed, say so once before paying for a new run. */
function refuseOnceIfApproved(folder: RunFolder, note: string): void {
  if (!new Proposals(folder).revoke(MANIFEST, "the note changed")) return;
  const hint = `The approved text stays in ${folder.path}/${FINAL}. To repeat the command starts a new run on the note as it now is.`;
  throw new VouchError("conflict", `Nothing is published, since ${note} has changed since the approval.`, hint);
}

/** An edited note gets a new run, so point to a text that an earlier run proposed and never published. */
function unpublishedIn(folder: RunFolder): Notice[] {
  const status = readJsonInRun<WorkflowReport>(folder, "report.json")?.status;
  const isWaiting = existsSync(join(folder.absolute, FINAL)) && (status === "waiting" || status === "conflict");
  const message = `The note has changed since an earlier run, whose text was not published: ${folder.path}/${FINAL}.`;
  return isWaiting ? [{ code: "UNPUBLISHED", message }] : [];
}

function withNotices(error: unknown, [notice]: Notice[]): unknown {
  return error instanceof VouchError && notice
    ? new VouchError(error.code, `${error.message} ${notice.message}`, error.hint)
    : error;
}

/** Finishes a run that was killed after it had written the note. */
function finishPublication(
  layout: Layout,
  folder: RunFolder,
  { companions, steps, unjudged = [], has_gaps }: Outbox,
  of: Pick<WorkflowReport, "workflow" | "note">,
): Reply<WorkflowReport> {
  const release = lockRun(folder.absolute);
  try {
    const { written, notices } = writeCompanions(layout, companions);
    const report: WorkflowReport = {
      ...of,
      status: "published",
      complete: !has_gaps,
      steps,
      "waiting-for": null,
      "unapproved-edits": [],
      written,
      ...{ run: folder.path, replayed: 0, spend: NO_SPEND, stopped: null, guard: null, unjudged, flaws: [] },
    };
    writeInRun(folder, "report.json", report);
    closeOutbox(folder);
    return { ...report, notices };
  } finally {
    release();
  }
}
