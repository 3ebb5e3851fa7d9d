import * as z from "zod/mini";
import { heldTaskId } from "../../core/input/input-fields.ts";
import type { Baseline } from "../../core/measurement/kept-content.ts";
import type { Place } from "../../core/measurement/measurement.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { asksForSource } from "../../core/task/task-intent.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { type Subject, subjectOf } from "../evidence/evidence.ts";
import { type ContractView, viewContract } from "../evidence/session-contract.ts";
import { planRequirements } from "../requirements/all-kinds.ts";
import type { KindPlans } from "../requirements/index.ts";
import { namedOrHeldTask, notHolder, ownClaim, renewalInterval } from "../tasks/claims.ts";
import { requireStatus, type Task } from "../tasks/tasks.ts";

/** What checkout code must measure before the ledger can judge a task, or a contract that stands in for one. */
export interface ProofPlan extends KindPlans {
  task: string;
  strict: boolean;
  held: boolean;
  handed_off: boolean;
  /** The worktree in which the work is being done, if there is one. */
  place: Place | null;
  /** Whether `task` is a contract, which is judged only in that worktree. */
  is_contract: boolean;
  contract: ContractView | null;
  /** A command that began before this time is not evidence. */
  since: number;
  baseline: Baseline | null;
  own_commits: string[];
  /** Whether a change of tests alone would fall short of the task. */
  wants_source: boolean;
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
  return {
    task: proof.ref,
    ...(await planRequirements(context, proof)),
    strict: context.settings["proof.binding"] === "strict",
    held,
    handed_off: task !== null && isHandedOff(task.status),
    place: task ? placeOf(task) : { machine: contract.machine, worktree: contract.worktree },
    is_contract: task === null,
    contract: contract && viewContract(contract),
    since: Math.max(contract?.bound_at ?? 0, task?.claims[0]?.started_at ?? 0),
    baseline: proof.baseline,
    own_commits: contract?.own_commits ?? [],
    wants_source: task?.started_at != null && asksForSource(task.title),
    renew_every_ms: renewalInterval(context),
  };
}

function placeOf({ claims, report }: Task): Place | null {
  const { machine, worktree } = claims.find((claim) => claim.worktree !== null) ?? report?.place ?? {};
  return machine && worktree ? { machine, worktree } : null;
}
