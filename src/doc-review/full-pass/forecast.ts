import pLimit from "p-limit";
import { NO_SPEND, type Spend, type Usage, withUsage } from "../../core/model-call/spend.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { estimateFor, estimateOf } from "../../models/cost.ts";
import { plural } from "../../util/text/text.ts";
import { FileCache } from "../documents/file-cache.ts";
import { asHalt, recordFor, type Workflow, type WorkflowRequest, waitingFor } from "../editing/editing.ts";
import { Editor } from "../editing/editor.ts";
import { subjectOf } from "../editing/subject.ts";
import { Halt, type WorkflowReport } from "../editing/workflow-report.ts";
import { firstQuestion } from "../gate-jobs/gate-jobs.ts";
import { RecordedCalls } from "../review-runs/recorded-calls.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import { commandFor } from "../review-runs/run-folder.ts";
import { schemaValidation } from "../validation/validation.ts";
import { improve } from "./improve.ts";
import { surveyJobs } from "./note-survey.ts";

export interface Forecast {
  dry_run: true;
  /** How many new calls the pass makes if the note is kept and edited, before retries and requests for sources. */
  calls: number;
  /** What those are expected to use. */
  estimate: Spend;
  /** The same, if the pass also comes to its repair. */
  with_repair: Spend;
}

const REPAIR = ["repair", "closing-2", "decision-2"];
const STEPS = ["initial", "packet", "edit", "copyedit", "closing-1", "decision-1", ...REPAIR];

/** What a review is taken to add to the call that reads them all. */
const REVIEW_TOKENS = 500;

/** Replays the pass up to its first new call, and estimates the rest. It writes nothing, and starts no model or validator. */
export async function forecast(
  context: ReviewContext,
  request: WorkflowRequest,
  workflow: Workflow,
): Promise<Reply<WorkflowReport & Forecast>> {
  const { layout, env } = context;
  const fileCache = new FileCache(layout);
  const found = subjectOf(fileCache, workflow.name, request.note);
  const subject = { ...found, folder: { ...found.folder, isReadOnly: true } };
  const { note, folder } = subject;
  const record = recordFor(layout, subject, request, workflow);
  const calls = new RecordedCalls(folder, { env, budget: undefined, timeout_ms: undefined, meter: undefined });
  const reviewRun = { calls, limit: pLimit(1), advance() {} };
  const editor = new Editor(context, fileCache, subject, record, reviewRun, await schemaValidation(fileCache, note));
  const ending = await improve(editor).catch(asHalt);

  const due = calls.due.length > 0 ? await dueFrom(editor, editor.steps.at(-1)?.name ?? "") : [];
  const usual = due.filter(([step]) => !REPAIR.includes(step) || REPAIR.includes(due[0]?.[0] ?? ""));
  for (const [step, usages] of usual) editor.mark(step, "pending", plural(usages.length, "call"));
  const sumOf = (steps: typeof due) => steps.flatMap(([, usages]) => usages).reduce(withUsage, NO_SPEND);
  const halt = ending instanceof Halt && due.length === 0 ? ending : undefined;
  return {
    workflow: workflow.name,
    note: note.path,
    status: halt?.status ?? "planned",
    complete: false,
    dry_run: true,
    calls: sumOf(usual).calls,
    estimate: sumOf(usual),
    with_repair: sumOf(due),
    steps: editor.steps,
    "waiting-for": halt ? waitingFor(layout, halt, halt.waiting.command ?? commandFor(layout, folder)) : null,
    ...{ "unapproved-edits": [], written: [], stopped: null, guard: null },
    run: folder.path,
    replayed: calls.replayed,
    spend: calls.spend,
    unjudged: editor.unjudged,
    flaws: fileCache.flaws,
    notices: editor.notices,
  };
}

/** The calls of the step where the replay stopped, which are known, and of each later step, which depend on its answers. */
async function dueFrom(editor: Editor, first: string): Promise<[step: string, usages: Usage[]][]> {
  const { fileCache, context, subject, reviewRun } = editor;
  const [profile, { text }] = [editor.profile(), subject.note];
  const { jobs } = await surveyJobs(editor, text);
  // No step may change the title, so a gate that watches nothing else is not asked again.
  const again = jobs.flatMap((job) => {
    const criteria = job.criteria.filter(({ watches }) => watches?.join() !== "title" || !editor.record.reuses_reviews);
    return criteria.length > 0 ? { ...job, criteria } : [];
  });
  const closing: Usage[] = [];
  for (const job of again) closing.push(estimateFor(profile, await firstQuestion(job, fileCache, context.env)));
  const reports = jobs.flatMap(({ criteria }) => criteria).length * REVIEW_TOKENS;

  function usagesOf(step: string): Usage[] {
    if (step.startsWith("closing-")) return closing;
    const instruction = step.startsWith("decision-") ? "closing" : step;
    const { input_tokens, output_tokens } = estimateFor(profile, {
      system: editor.instruction(instruction).text,
      prompt: text,
    });
    const [input, output] = [input_tokens ?? 0, output_tokens ?? 0];
    // A decision reads every review, and an edit gives the whole note back.
    const isDecision = instruction === "packet" || instruction === "closing";
    return [
      isDecision ? estimateOf(profile, input + reports, output) : estimateOf(profile, input, Math.max(input, output)),
    ];
  }
  return STEPS.slice(STEPS.indexOf(first)).map((step) => [step, step === first ? reviewRun.calls.due : usagesOf(step)]);
}
