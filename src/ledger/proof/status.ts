import * as z from "zod/mini";
import type { Activity, LinkableCall } from "../../core/activity/activity.ts";
import { isoTime } from "../../core/input/duration.ts";
import { heldTaskId, optional } from "../../core/input/input-fields.ts";
import type { Place } from "../../core/measurement/measurement.ts";
import type { Citation } from "../../core/plan/passage.ts";
import { CLOSED_STATUSES, isHandedOff, OPEN_STATUSES, type TaskStatus } from "../../core/task/task.ts";
import { cautionsOfRuns } from "../../core/verdict/caution.ts";
import { traitsOf } from "../../core/verdict/kind-traits.ts";
import type { ReviewCounts } from "../../core/verdict/required-review.ts";
import { withNext } from "../../core/verdict/requirement-states.ts";
import {
  awaitsOthers,
  awaitsRun,
  isUnmet,
  needsChoice,
  type Requirement,
  restsOnRuns,
  verdictOf,
} from "../../core/verdict/verdict.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { outOfForce } from "../definitions/capabilities.ts";
import { discloseDefinition, inForce } from "../definitions/definitions.ts";
import { recordEvent } from "../events/events.ts";
import { type ProofTarget, type Subject, subjectOf, taskFlag } from "../evidence/evidence.ts";
import { type ContractView, viewContract } from "../evidence/session-contract.ts";
import { judgeRequirements } from "../requirements/all-kinds.ts";
import type { Measurement } from "../requirements/index.ts";
import { citationOf } from "../sources/plan-passage.ts";
import { ownClaim, renewalInterval } from "../tasks/claims.ts";
import { isBriefWithheld } from "../tasks/policies.ts";
import { encodeTask, type Task } from "../tasks/tasks.ts";
import { applyApprovals } from "./approvals.ts";
import { type Judgement, judge, reviewKeyOf } from "./judge.ts";
import { rememberRead } from "./shown.ts";

export interface TaskStatusView extends Judgement {
  /** Null for a contract without a task. So are its title and status. */
  task: string | null;
  title: string | null;
  status: TaskStatus | null;
  holder: string | null;
  definition: string | null;
  contract: ContractView | null;
  /** Null unless the task was imported from a plan. Only `task_status` fills it in. */
  plan: Citation | null;
  /** The mode of the caller's session. */
  mode: "execute" | "inspect";
  read_only: boolean;
  /** The checks that the holder has yet to show. */
  missing_checks: string[];
  /** Where something waits for review, this is what `approve_work` takes as `if_key`. */
  review_key: string | null;
  /** What hooks on this machine saw. Checkout code fills it in. */
  activity: { task: Activity | null; session: Activity | null; linkable: LinkableCall[] } | null;
  /** The counts of review results, where they were asked for. Checkout code fills them in. */
  review: ReviewCounts | null;
  /** The command that moves the task on, where the caller has one. */
  next: string | null;
}

export const taskStatus = defineOperation({
  summary: "Say whether a task's proof holds now, what changed, and what to run next",
  effect: "read",
  input: () =>
    z.strictObject({
      task: heldTaskId(),
      here: optional(z.boolean(), "Judge this checkout rather than the holder's"),
      review: optional(z.boolean(), "Add the counts of this checkout's review results"),
    }),
  async handler(context, input, measurement: Measurement | undefined): Promise<TaskStatusView> {
    const subject = await subjectOf(context, input.task);
    const plan = subject.task ? await citationOf(context, subject.task) : null;
    const status = await statusOf(context, subject, measurement, input.here);
    if (subject.task) await rememberRead(context, subject.task, status, status.review_key);
    return { ...status, plan };
  },
});

export async function statusOf(
  context: Context,
  { proof, task, contract }: Subject,
  measurement: Measurement | undefined,
  here = false,
): Promise<TaskStatusView> {
  const judged = task
    ? await statusOfTask(context, task, measurement, here)
    : await statusOfContract(context, proof, measurement);
  const { mode } = context.session;
  const { next, ...rest } = judged;
  discloseDefinition(context, task?.definition);
  return {
    ...rest,
    definition: task?.definition ?? null,
    contract: contract && viewContract(contract),
    mode: mode === "execute" ? "execute" : "inspect",
    read_only: mode === "read-only",
    missing_checks: judged.requirements.filter(isUnmet).map(({ name }) => name),
    review_key:
      judged.status === "review" || judged.requirements.some(({ state }) => state === "needs-review")
        ? await reviewKeyOf(judged)
        : null,
    plan: null,
    activity: null,
    review: null,
    next,
  };
}

async function statusOfTask(context: Context, task: Task, measurement: Measurement | undefined, here: boolean) {
  const judgement = await (await judgeFor(here))(context, task, measurement);
  if (measurement && (await ownClaim(context, task))) report(context, task, judgement, measurement.place);
  return {
    task: task.ref,
    title: task.title,
    status: task.status,
    holder: task.holders[0]?.name ?? null,
    ...((await isBriefWithheld(context, task)) ? withoutBrief(judgement) : judgement),
    next: await nextStep(context, task, judgement.requirements),
  };
}

/** The code for `--here` loads on use. */
export const judgeFor = async (here: boolean | undefined): Promise<typeof judge> =>
  here ? (await import("./judge-here.ts")).judgeHere : judge;

async function statusOfContract(context: Context, proof: ProofTarget, measurement: Measurement | undefined) {
  const judged = await applyApprovals(context, proof, await judgeRequirements(context, proof, { measurement }));
  // A contract's reviewer is the person in the conversation, so its holder is given no command to approve it.
  const requirements = judged.map((requirement) =>
    requirement.state === "needs-review" ? withNext(requirement, null) : requirement,
  );
  const judgement: Judgement = {
    verdict: verdictOf(requirements),
    requirements,
    cautions: cautionsOfRuns(requirements),
    judged: { from: measurement ? "checkout" : "ledger", place: measurement?.place ?? null, at: isoTime(context.now) },
    not_covered: measurement?.not_covered ?? [],
    work: null,
    outdated: null,
  };
  const next = context.session.mode === "read-only" ? null : (nextProof(requirements, "") ?? null);
  return { task: null, title: null, status: null, holder: context.caller.name, ...judgement, next };
}

/** The judgement of a task whose brief is withheld. */
export function withoutBrief(judgement: Judgement): Judgement {
  const requirements = judgement.requirements.filter((requirement) => traitsOf(requirement).isOutsideBrief);
  return { ...judgement, work: null, requirements };
}

/**
 * Stores the holder's judgement for those who cannot see that checkout. An unchanged one is stored again only as often
 * as a claim is renewed.
 */
function report(context: Context, task: Task, { verdict, requirements }: Judgement, place: Place): void {
  const { at = 0, ...last } = task.report ?? {};
  const isSame = JSON.stringify(last) === JSON.stringify({ requirements, place });
  if (isSame && context.now - at < renewalInterval(context)) return;
  const values = encodeTask({ verdict, report: { requirements, place, at: context.now } });
  // This runs after the read. If anything was written to the task in between, the judgement is out of date.
  context.afterwards(async (db) => {
    const unchanged = db
      .updateTable("tasks")
      .set(values)
      .where("id", "=", task.id)
      .where("revision", "=", task.revision);
    const saved = await unchanged.returning("id").executeTakeFirst();
    if (saved && !isSame) await recordEvent({ ...context, db }, task.id, { type: "judged", verdict });
  });
}

export async function nextStep(
  context: Context,
  task: Task,
  requirements: readonly Requirement[],
): Promise<string | null> {
  const unasked = isHandedOff(task.status) && requirements.find(awaitsOthers);
  if (unasked) return unasked.next;
  if (task.status === "review")
    return verdictOf(requirements) === "failing"
      ? `vouch reject ${task.ref} --reason "…"`
      : `vouch approve ${task.ref}`;
  if (task.definition !== null && OPEN_STATUSES.includes(task.status) && !(await inForce(context, task.definition))) {
    const { message, hint } = outOfForce(task);
    discloseDefinition(context, task.definition);
    context.tell("OUT_OF_FORCE", `${message} ${hint}`);
    return null;
  }
  if (task.status === "triage") return `vouch admit ${task.ref}`;
  if (isHandedOff(task.status)) {
    const review = requirements.find(({ state }) => state === "needs-review")?.next;
    return review ?? (requirements.some(awaitsRun) ? `vouch recheck ${task.ref}` : null);
  }
  if (CLOSED_STATUSES.includes(task.status)) return null;
  if (!(await ownClaim(context, task))) return task.holders.length === 0 ? `vouch start ${task.ref}` : null;
  if (task.status === "blocked") return `vouch start ${task.ref}`;

  const flag = await taskFlag(context, task);
  return nextProof(requirements, flag) ?? `vouch done${flag && ` ${task.ref}`} -m "…"`;
}

function nextProof(requirements: readonly Requirement[], flag: string): string | null | undefined {
  const unmet = requirements.filter(isUnmet);
  const runnable = unmet.filter((found) => restsOnRuns(found) && !needsChoice(found));
  return runnable.length > 1 ? `vouch run${flag}` : (runnable[0] ?? unmet[0])?.next;
}
