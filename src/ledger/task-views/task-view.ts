import { isoTime } from "../../core/input/duration.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { Landing, LandingRefusal } from "../../core/measurement/landing-facts.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { TaskStatus, Wait } from "../../core/task/task.ts";
import { outsideText } from "../../core/task/task.ts";
import { linksIn } from "../../core/task/trail.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { grouped } from "../../util/text/text.ts";
import { disclose } from "../access/label.ts";
import { type AccessView, viewAccess } from "../access/restriction.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { leaseOf } from "../context/settings.ts";
import { discloseDefinition } from "../definitions/definitions.ts";
import { whyNotAdmitted } from "../definitions/triage.ts";
import { type ContractItem, contractsOf } from "../tasks/contract-items.ts";
import { dependentsOf, type Prerequisite, prerequisitesOf, waitOf } from "../tasks/dependencies.ts";
import { type Handoff, latestHandoff } from "../tasks/handoff-record.ts";
import { isBriefWithheld } from "../tasks/policies.ts";
import { isRegressed, type Task, type TaskTerms, withClaims } from "../tasks/tasks.ts";

/** A task as lists show it. */
export interface TaskSummary extends Wait {
  id: string;
  title: string;
  status: TaskStatus;
  priority: number;
  labels: string[];
  assignee: string | null;
  holder: string | null;
  /** For work in progress this is the last one reported; `status` and `show` measure it anew. */
  verdict: Verdict;
  after: string[];
}

export interface TaskView extends TaskSummary, AccessView {
  space: string;
  /** Set where `policy.brief_after_start` hides all but the task's title until it is started. */
  brief_withheld: boolean;
  description: string;
  reason: string | null;
  creator: string;
  accepted: boolean;
  co_claimants: string[];
  lease_ends_at: string | null;
  checks: string[];
  /** False while it takes the project's checks, and the ledger does not know which those are. */
  checks_known: boolean;
  /** Gates that a note must pass, each as GATE:PATH. */
  reviews: string[];
  criteria: string[];
  /** The definition as `name@note:42`. `terms` is what the task took from it. */
  definition: string | null;
  terms: Pick<TaskTerms, "purpose" | "tools" | "scope" | "outputs" | "autonomy"> | null;
  /** Null unless it is in triage. */
  not_admitted_because: string | null;
  contracts: ContractItem[];
  /** Whether it must show that its tests fail without its change. */
  regression: boolean;
  /** Whether its tests must notice each mutant of its change. */
  mutation: boolean;
  /** Whether a check has failed on a recheck, and not passed since. */
  regressed: boolean;
  /** The branches that its latest handoff has reached. */
  landings: Landing[];
  /** Why a landing sent that handoff back. */
  landing_refusal: LandingRefusal | null;
  parent: string | null;
  subtasks: { id: string; title: string; status: TaskStatus }[];
  blocks: string[];
  handoff: Handoff | null;
  archived: boolean;
  /** The GitHub issue that it is linked to, if any. */
  issue?: string;
  created_at: string;
  updated_at: string;
}

export async function summarize(context: Context, tasks: readonly Task[]): Promise<TaskSummary[]> {
  if (tasks.length === 0) return [];
  const ids = tasks.map(({ id }) => id);
  const [labels, prerequisites] = await Promise.all([
    context.db.selectFrom("labels").selectAll().where("task_id", "in", ids).execute().then(byTask),
    prerequisitesOf(context, ids).then(byTask),
  ]);
  return tasks.map((task) => summaryOf(task, labels(task), prerequisites(task)));
}

function summaryOf(
  task: Task,
  labels: readonly { label: string }[],
  prerequisites: readonly Prerequisite[],
): TaskSummary {
  return {
    id: task.ref,
    title: task.title,
    status: task.status,
    priority: task.priority,
    // Sorted here because the two databases collate differently.
    labels: labels.map(({ label }) => label).sort(),
    assignee: task.assignee,
    holder: task.holders[0]?.name ?? null,
    verdict: task.verdict,
    after: prerequisites.map(({ after_id }) => taskRef(after_id)),
    ...waitOf(task, prerequisites),
  };
}

function byTask<Row extends { task_id: number }>(rows: readonly Row[]): (task: Task) => Row[] {
  const rowsOf = grouped(rows, ({ task_id }) => task_id);
  return ({ id }) => rowsOf(id);
}

export async function viewTask(context: Context, task: Task): Promise<TaskView> {
  const view = await viewWholeTask(context, task);
  if (task.issue !== null && context.caller.kind === "agent") context.tell("OUTSIDE_TEXT", outsideText(view));
  if (!(await isBriefWithheld(context, task))) return view;
  return { ...view, brief_withheld: true, description: "", reviews: [], criteria: [], contracts: [], handoff: null };
}

/**
 * A task that has just been filed has no subtasks or dependents, so `isNew` skips those lookups. `isBare` skips the
 * rest, for a task that was given no labels, dependencies or contracts.
 */
export async function viewWholeTask(
  context: Context,
  task: Task,
  { isNew = false, isBare = false } = {},
): Promise<TaskView> {
  const [holder, ...others] = task.holders;
  const [[summary = summaryOf(task, [], [])], contracts, below, dependents, handoff] = await Promise.all([
    isBare ? [] : summarize(context, [task]),
    isBare ? [] : contractsOf(context, task.id),
    isNew ? [] : visibleTasks(context).selectAll().where("parent_id", "=", task.id).orderBy("id").execute(),
    isNew ? [] : dependentsOf(context, task).select("id").execute(),
    latestHandoff(context, task),
  ]);
  const subtasks = await withClaims(context, below);
  discloseDefinition(context, task.definition);
  disclose(context, ...linksIn(handoff ?? {}));
  return {
    ...summary,
    space: task.space,
    ...viewAccess(task),
    brief_withheld: false,
    description: task.description,
    reason: task.reason,
    creator: actorName(task.creator),
    accepted: task.accepted_at !== null,
    co_claimants: others.map(({ name }) => name),
    lease_ends_at: holder ? isoTime(holder.renewed_at + leaseOf(context.settings)) : null,
    checks: task.checks ?? [],
    checks_known: task.checks !== null,
    reviews: task.reviews,
    criteria: task.criteria,
    definition: task.definition,
    terms: task.terms && viewTerms(task.terms),
    not_admitted_because: await whyNotAdmitted(context, task),
    contracts,
    regression: task.regression === 1,
    mutation: task.mutation === 1,
    regressed: isRegressed(task),
    landings: task.landings ?? [],
    landing_refusal: task.landing_refusal,
    parent: task.parent_id === null ? null : taskRef(task.parent_id),
    subtasks: subtasks.map(({ ref, title, status }) => ({ id: ref, title, status })),
    blocks: dependents.map(({ id }) => taskRef(id)),
    handoff,
    archived: task.archived_at !== null,
    ...(task.issue !== null && { issue: task.issue }),
    created_at: isoTime(task.created_at),
    updated_at: isoTime(task.updated_at),
  };
}

const viewTerms = ({ purpose, tools, scope, outputs, autonomy }: TaskTerms) => ({
  purpose,
  tools,
  scope,
  outputs,
  autonomy,
});
