import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { Citation } from "../../core/plan/passage.ts";
import { isHandedOff, OPEN_STATUSES, type TaskStatus } from "../../core/task/task.ts";
import { hasValidPass, restsOnRuns } from "../../core/verdict/verdict.ts";
import { disclose } from "../access/label.ts";
import type { Context } from "../context/context.ts";
import { type Judgement, reviewKeyOf } from "../proof/judge.ts";
import { rememberRead } from "../proof/shown.ts";
import { judgeFor, nextStep, withoutBrief } from "../proof/status.ts";
import type { Measurement } from "../requirements/index.ts";
import { citationOf } from "../sources/plan-passage.ts";
import { type SourceState, sourcesOf } from "../sources/task-sources.ts";
import { type TaskView, viewTask } from "../task-views/task-view.ts";
import { prerequisitesOf } from "../tasks/dependencies.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { type Origin, originOf } from "../tasks/origin.ts";
import { type StoryEntry, storyOf } from "../tasks/story.ts";
import type { Task } from "../tasks/tasks.ts";
import type { ChangedSource } from "../work/checks/changed-sources.ts";
import type { CitedValue } from "../work/document/cited-values.ts";

export interface TaskStory extends TaskView, Judgement {
  /** Null unless it was imported. */
  origin: Origin | null;
  /** Null unless it was imported from a plan. */
  plan: Citation | null;
  /** What `if_key` takes. Null where there is nothing to decide on. */
  review_key: string | null;
  sources: SourceState[];
  /** Once it is handed off: the sources that are no longer as its work cites them. */
  changed_sources: ChangedSource[];
  /** Once it is handed off: the failures and concerns of its last runs, where those no longer count. */
  stale_findings: string[];
  /** The values of its work, each with its rules and quotations. */
  values: CitedValue[];
  /** While it is open: the tasks that it comes after, and that have failed or been cancelled. */
  failed_prerequisites: { id: string; status: TaskStatus }[];
  story: StoryEntry[];
  story_total: number;
  /** False where the story's earlier part was left out. `more` then prints all of it. */
  complete: boolean;
  more: string | null;
  next: string | null;
}

const STORY_ENTRIES = 20;

async function failedPrerequisites(context: Context, task: Task): Promise<TaskStory["failed_prerequisites"]> {
  if (task.waiting === 0 || !OPEN_STATUSES.includes(task.status)) return [];
  return (await prerequisitesOf(context, [task.id]))
    .filter(({ status }) => status === "failed" || status === "cancelled")
    .map(({ after_id, status }) => ({ id: taskRef(after_id), status }));
}

/** Most tasks have no work, so that code loads on use. */
export async function changedSourcesOf(
  context: Context,
  task: Task,
  { outdated, judged }: Judgement,
): Promise<ChangedSource[]> {
  if (!outdated) return [];
  const { changedSources } = await import("../work/checks/changed-sources.ts");
  return changedSources(context, task, outdated.sources, Date.parse(judged.at));
}

/** Most handoffs are proven, so that code loads on use. */
async function staleFindings(context: Context, task: Task, judgement: Judgement): Promise<string[]> {
  const isUnproven =
    judgement.judged.from === "handoff" && judgement.requirements.some((one) => restsOnRuns(one) && !hasValidPass(one));
  const handoff = isUnproven && (await latestHandoff(context, task));
  return handoff ? (await import("../proof/findings.ts")).staleFindingsOf(context, task, handoff, judgement) : [];
}

const isDecidable = ({ status, landing_refusal }: Task, { verdict }: Judgement) =>
  isHandedOff(status) || landing_refusal !== null || verdict === "needs-review";

export async function readTask(
  context: Context,
  task: Task,
  full: boolean | undefined,
  measurement?: Measurement,
  here?: boolean,
): Promise<TaskStory> {
  const view = await viewTask(context, task);
  const judgement = await (await judgeFor(here))(context, task, measurement);
  const next = await nextStep(context, task, judgement.requirements);
  const failed_prerequisites = await failedPrerequisites(context, task);
  if (view.brief_withheld)
    return {
      ...view,
      ...withoutBrief(judgement),
      origin: null,
      plan: null,
      review_key: null,
      sources: [],
      changed_sources: [],
      stale_findings: [],
      values: [],
      failed_prerequisites,
      story: [],
      story_total: 0,
      complete: true,
      more: null,
      next,
    };
  const { entries, total } = await storyOf(context, task, full ? LIMITS.pageItems : STORY_ENTRIES);
  const sources = await sourcesOf(context, task);
  disclose(context, ...sources.map(({ id }) => id));
  const origin = await originOf(context, task.id);
  const plan = origin?.source === "plan" ? await citationOf(context, task) : null;
  const review_key = isDecidable(task, judgement) ? await reviewKeyOf(judgement) : null;
  await rememberRead(context, task, judgement, review_key);
  const complete = entries.length === total;
  return {
    ...view,
    ...judgement,
    origin: origin && plan ? { ...origin, old_id: plan.id } : origin,
    plan,
    review_key,
    sources,
    changed_sources: await changedSourcesOf(context, task, judgement),
    stale_findings: await staleFindings(context, task, judgement),
    values: task.has_work ? await (await import("../work/document/cited-values.ts")).valuesOfTask(context, task) : [],
    failed_prerequisites,
    story: entries,
    story_total: total,
    complete,
    more: complete || full ? null : `vouch show ${task.ref} --full`,
    next,
  };
}
