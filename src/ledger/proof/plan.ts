import * as z from "zod/mini";
import { heldTaskId } from "../../core/input/input-fields.ts";
import type { Baseline, CodeLocation, Place } from "../../core/measurement/measurement.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { unique } from "../../util/text/text.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { type Subject, subjectOf } from "../evidence/evidence.ts";
import { outstandingCommands, runsOf } from "../evidence/runs.ts";
import { type ContractView, viewContract } from "../evidence/session-contract.ts";
import { watchedPaths } from "../evidence/watched-paths.ts";
import { handedOffBeside } from "../requirements/scope.ts";
import { namedOrHeldTask, notHolder, ownClaim, renewalInterval } from "../tasks/claims.ts";
import { hasPinnedCommand, requiredChecks, requireStatus, type Task } from "../tasks/tasks.ts";

export interface PlannedCheck {
  name: string;
  /** The version of the source that it last ran on, and when. */
  last_source: string | null;
  last_run_at: number | null;
  /** Its last run, if that passed. */
  last_pass: { command: string; source: string } | null;
  /** Whether the task knows it to have a command. */
  has_command: boolean;
  /** Commands that have served it without passing, which no other command's pass may hide. */
  outstanding: string[];
}

/** What checkout code must measure before the ledger can judge a task, or a contract that stands in for one. */
export interface ProofPlan {
  task: string;
  checks: PlannedCheck[];
  paths: string[];
  reviews: string[];
  /** Of its definition. */
  scope: string[] | null;
  outputs: string[];
  /** With a scope: what other tasks have been handed off with since this one started. */
  changed_by_others: Pick<CodeLocation, "changes" | "changes_total" | "commit">[];
  strict: boolean;
  held: boolean;
  handed_off: boolean;
  /** Where the work is, if it is somewhere. */
  place: Place | null;
  /** Whether `task` is a contract, for which only that place counts. */
  is_contract: boolean;
  contract: ContractView | null;
  /** Nothing that began earlier is evidence. */
  since: number;
  baseline: Baseline | null;
  renew_every_ms: number;
}

export const proofPlan = defineOperation({
  summary: "Say what to measure for a task, and in which checkout",
  effect: "read",
  input: () =>
    z.strictObject({ task: heldTaskId(), to_run: z.optional(z.boolean()), task_only: z.optional(z.boolean()) }),
  async handler(context, input): Promise<ProofPlan> {
    const only = input.task_only && (await namedOrHeldTask(context, input.task));
    const subject = only ? { proof: only, task: only, contract: null } : await subjectOf(context, input.task);
    const { task } = subject;
    const held = !task || (await ownClaim(context, task)) !== undefined;
    if (task && input.to_run) {
      requireStatus(task, ["todo", "doing", "blocked"], "given a run");
      if (!held) throw await notHolder(context, task);
    }
    return planOf(context, subject, held);
  },
});

async function planOf(context: Context, { proof, task, contract }: Subject, held: boolean): Promise<ProofPlan> {
  const runs = await runsOf(context, proof);
  return {
    task: proof.ref,
    checks: requiredChecks(proof).map((name) => {
      const own = runs.filter(({ check }) => check === name);
      const last = own.at(-1);
      return {
        name,
        last_pass: last?.result?.outcome === "passed" ? { command: last.command, source: last.inputs.source } : null,
        last_source: last?.inputs.source ?? null,
        last_run_at: last?.at ?? null,
        has_command: hasPinnedCommand(proof, name),
        outstanding: outstandingCommands(own),
      };
    }),
    paths: unique((await watchedPaths(context, proof)).map(({ path }) => path)),
    reviews: task?.reviews ?? [],
    scope: task?.terms?.scope ?? null,
    outputs: task?.terms?.outputs ?? [],
    changed_by_others: task?.terms?.scope ? await handedOffBeside(context, task) : [],
    strict: context.settings["proof.binding"] === "strict",
    held,
    handed_off: task !== null && isHandedOff(task.status),
    place: task ? placeOf(task) : { machine: contract.machine, worktree: contract.worktree },
    is_contract: task === null,
    contract: contract && viewContract(contract),
    since: Math.max(contract?.bound_at ?? 0, task?.claims[0]?.started_at ?? 0),
    baseline: proof.baseline,
    renew_every_ms: renewalInterval(context),
  };
}

function placeOf({ claims, report }: Task): Place | null {
  const { machine, worktree } = claims.find((claim) => claim.worktree !== null) ?? report?.place ?? {};
  return machine && worktree ? { machine, worktree } : null;
}
