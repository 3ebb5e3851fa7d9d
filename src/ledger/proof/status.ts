import * as z from "zod/mini";
import { heldTaskId, optional } from "../../core/fields.ts";
import type { Baseline, Measurement, Place } from "../../core/measurement.ts";
import { CLOSED_STATUSES, isHandedOff, type TaskStatus } from "../../core/task.ts";
import type { Requirement } from "../../core/verdict.ts";
import { type Context, defineOperation } from "../context.ts";
import { isBriefWithheld } from "../policies.ts";
import { namedOrHeldTask, notHolder, ownClaim, renewalInterval } from "../tasks/claims.ts";
import { encodeTask, hasPinnedCommand, requiredChecks, requireStatus, type Task } from "../tasks/task.ts";
import { type Judgement, judge, taskFlag } from "./judge.ts";
import { runsOf } from "./runs.ts";

export interface TaskStatusView extends Judgement {
  task: string;
  title: string;
  status: TaskStatus;
  holder: string | null;
  /** The command that moves the task on, where the caller has one. */
  next: string | null;
}

export const taskStatus = defineOperation({
  summary: "Say whether a task's proof holds now, what changed, and what to run next",
  effect: "read",
  input: () =>
    z.strictObject({ task: heldTaskId(), here: optional(z.boolean(), "Judge this checkout rather than the holder's") }),
  async handler(context, input, measurement: Measurement | undefined): Promise<TaskStatusView> {
    const task = await namedOrHeldTask(context, input.task);
    const judgement = await judge(context, task, measurement);
    if (measurement && (await ownClaim(context, task))) report(context, task, judgement, measurement.place);
    const next = await nextStep(context, task, judgement.requirements);
    return {
      task: task.ref,
      title: task.title,
      status: task.status,
      holder: task.holders[0]?.name ?? null,
      ...((await isBriefWithheld(context, task)) ? withoutCriteria(judgement) : judgement),
      next,
    };
  },
});

/** For a task whose brief is withheld. */
export function withoutCriteria(judgement: Judgement): Judgement {
  return { ...judgement, work: null, requirements: judgement.requirements.filter(({ kind }) => kind === "check") };
}

/** Keeps the holder's judgement for those who cannot see that checkout. An unchanged one is refreshed as rarely as a claim. */
function report(context: Context, task: Task, { verdict, requirements }: Judgement, place: Place): void {
  const { at = 0, ...last } = task.report ?? {};
  if (JSON.stringify(last) === JSON.stringify({ requirements, place }) && context.now - at < renewalInterval(context))
    return;
  const values = encodeTask({ verdict, report: { requirements, place, at: context.now } });
  // This runs after the read. If anything was written to the task in between, the judgement is out of date.
  context.afterwards((db) =>
    db.updateTable("tasks").set(values).where("id", "=", task.id).where("revision", "=", task.revision).execute(),
  );
}

export async function nextStep(
  context: Context,
  task: Task,
  requirements: readonly Requirement[],
): Promise<string | null> {
  if (isHandedOff(task.status)) return requirements.find(({ state }) => state === "needs-review")?.next ?? null;
  if (CLOSED_STATUSES.includes(task.status)) return null;
  if (!(await ownClaim(context, task))) return task.holders.length === 0 ? `vouch start ${task.ref}` : null;
  if (task.status === "blocked") return `vouch start ${task.ref}`;

  const flag = await taskFlag(context, task);
  const unmet = requirements.filter(({ state }) => state !== "passed" && state !== "needs-review");
  const runnable = unmet.filter(({ kind, next }) => kind === "check" && !next?.endsWith("COMMAND"));
  if (runnable.length > 1) return `vouch run${flag}`;
  return (runnable[0] ?? unmet[0])?.next ?? `vouch done${flag && ` ${task.ref}`} -m "…"`;
}

/** What checkout code must measure before the ledger can judge a task. */
export interface ProofPlan {
  task: string;
  /** Each check, with the version of the source that it last ran on and whether the task knows it to have a command. */
  checks: { name: string; last_source: string | null; has_command: boolean }[];
  strict: boolean;
  held: boolean;
  handed_off: boolean;
  /** Where the task's work is, if it is somewhere. */
  place: Place | null;
  baseline: Baseline | null;
  renew_every_ms: number;
}

export const proofPlan = defineOperation({
  summary: "Say what to measure for a task, and in which checkout",
  effect: "read",
  input: () => z.strictObject({ task: heldTaskId(), to_run: z.optional(z.boolean()) }),
  async handler(context, input): Promise<ProofPlan> {
    const task = await namedOrHeldTask(context, input.task);
    const held = (await ownClaim(context, task)) !== undefined;
    if (input.to_run) {
      requireStatus(task, ["todo", "doing", "blocked"], "given a run");
      if (!held) throw await notHolder(context, task);
    }
    const runs = await runsOf(context, task);
    const lastSource = (name: string) => runs.findLast(({ check }) => check === name)?.inputs.source ?? null;
    const { machine, worktree } = task.claims.find((claim) => claim.worktree !== null) ?? task.report?.place ?? {};
    return {
      task: task.ref,
      checks: requiredChecks(task).map((name) => ({
        name,
        last_source: lastSource(name),
        has_command: hasPinnedCommand(task, name),
      })),
      strict: context.settings["proof.binding"] === "strict",
      held,
      handed_off: isHandedOff(task.status),
      place: machine && worktree ? { machine, worktree } : null,
      baseline: task.baseline,
      renew_every_ms: renewalInterval(context),
    };
  },
});
