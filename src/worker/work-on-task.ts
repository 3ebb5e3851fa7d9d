import { startTask } from "../checkout/facts/start-task.ts";
import { findTarget, type Target } from "../checkout/landing/target.ts";
import type { Repository } from "../checkout/repository/repository.ts";
import { scanCheckout } from "../checkout/snapshot/checkout-scan.ts";
import { fetchTask } from "../checkout/workspace/fetch-task.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { VouchError } from "../core/errors/errors.ts";
import { isHandedOff, type TaskStatus } from "../core/task/task.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import type { HookedHarness } from "../harnesses/index.ts";
import type { TaskView } from "../ledger/task-views/task-view.ts";
import type { Profiles } from "../models/profiles.ts";
import { plural } from "../util/text/text.ts";
import { attemptTask, requireHooks } from "./attempt.ts";
import { taskBranch } from "./branches.ts";
import { reviewIfRequired } from "./change-review.ts";
import { applyConclusion, type Conclusion, type StopReason } from "./conclusion.ts";
import { type Confined, type Confines, confineTo } from "./confinement.ts";
import type { WorkerRequest } from "./index.ts";
import type { Landings } from "./landings.ts";
import { mergeIn } from "./merge-in.ts";
import { installDependencies, isRemovable, openWorktree, prepareWorktree, removeWorktree } from "./worktree.ts";

/** What all the tasks of one `vouch worker` share. */
export interface WorkerRun {
  request: WorkerRequest;
  harness: HookedHarness;
  repository: Repository;
  /** The commit that task branches start from, unless they land. It is null if tasks are worked on in place. */
  base: string | null;
  /** Is null without `--land`. */
  landings: Landings | null;
  signal: AbortSignal;
  /** Is null with `--no-sandbox`. */
  confines: Confines | null;
  profiles: Profiles;
  /** The token for the harness's environment, if it needs one there. */
  agentToken: string | undefined;
}

export interface TaskOutcome {
  id: string;
  /** The task's status when the worker let go of it. */
  outcome: TaskStatus;
  verdict: Verdict;
  reason: string | null;
  attempts: number;
  branch: string | null;
}

const DEFAULT_RETRIES = 2;

export async function workOn(
  run: WorkerRun,
  claimant: Workspace,
  identity: { as: string; session: string },
  task: string,
): Promise<TaskOutcome & { stop: StopReason | undefined }> {
  const { base, landings, repository, request } = run;
  const lost = new AbortController();
  const signal = AbortSignal.any([run.signal, lost.signal]);
  let holder = claimant;
  let attempts = 0;
  let target: Target | undefined;

  // Any call renews the claim.
  const renew = async () => {
    const plan = await holder.ledger.call("proof_plan", { task });
    if (!plan.held) lost.abort();
    return plan;
  };

  const unprepared = (text: string): Conclusion => ({ status: signal.aborted ? "todo" : "blocked", text });

  async function conclude(worktree: Repository, confined: Confined): Promise<Conclusion> {
    const hasLanded = async (other: string) => (target && (await landings?.hasLanded(other, target.tip))) ?? false;
    const problem =
      base !== null &&
      (await prepareWorktree({ ...claimant, signal }, repository, worktree, task, confined, hasLanded));
    if (problem) return unprepared(problem);
    const there = { ...(await claimant.enter({ ...identity, cwd: worktree.root })), signal };
    const started = await startTask(there, { task, status: "doing" });
    holder = there;
    if (started.definition !== null) await requireHooks(run, there);
    const merged = base === null ? null : await catchUp(there, worktree, confined, started);
    if (typeof merged === "string") return unprepared(merged);
    for (let feedback: string | null = null; ; ) {
      attempts++;
      const since = started.landing_refusal ? " since it was sent back" : "";
      claimant.onProgress?.({ type: "worked", message: `${task} attempt ${attempts}${since}: ${started.title}` });
      const result = await attemptTask(run, there, confined, started, { feedback, merged });
      if (!("feedback" in result)) return result;
      const isLast = attempts > (request.retries ?? DEFAULT_RETRIES);
      // More attempts on a branch that is known to fail by itself would be paid for in vain.
      if (landings && target && result.failsCheck && (isLast || landings.isKnownToFail(target.tip))) {
        const text = await landings.postponeIfBroken(task, target.tip);
        if (text) return { status: "todo", text };
      }
      if (isLast) return { ...result.giveUp, text: `After ${plural(attempts, "attempt")}: ${result.giveUp.text}` };
      feedback = result.feedback;
    }
  }

  /** Merges in the branch that the task is to land on, or was sent back from. A string is a problem. */
  async function catchUp(there: Workspace, worktree: Repository, confined: Confined, started: TaskView) {
    const branch = started.landing_refusal?.branch;
    try {
      const onto = target ?? (branch && (await findTarget(branch, false, { cwd: worktree.root, env: there.env })));
      const merged = onto ? await confined.git(() => mergeIn(there, started, onto)) : null;
      // If the merge has broken the set-up, the agent hears of that after its attempt.
      if (merged) await installDependencies(there, repository, worktree);
      return merged;
    } catch (error) {
      if (!(error instanceof VouchError)) throw error;
      return `${target?.branch ?? branch} could not be merged in ${worktree.root}: ${error.message}`;
    }
  }

  /** `confined` is absent for a task that got no worktree. */
  async function settle(conclusion: Conclusion, confined?: Confined, versionBefore?: string) {
    const { held } = await renew();
    if (held) await applyConclusion(holder, task, conclusion);
    // The claim has ended with the handoff, so only the worker's own signal stops the review.
    const reviewer = { ...claimant, signal: run.signal };
    const unreviewed = held && confined ? await reviewIfRequired(reviewer, task, run.profiles, confined) : null;
    const { status, verdict, reason, terms } = await fetchTask(holder, task);
    const why = reason ?? unreviewed ?? (held && status === "todo" ? conclusion.text : null);
    // The worker must stop if this task left changes in place, or the next task would be judged on them.
    const leftChanges = !isHandedOff(status) && versionBefore !== (await versionInPlace(run, claimant));
    const requestedStop = lost.signal.aborted && conclusion.stop === "interrupted" ? undefined : conclusion.stop;
    const stop = requestedStop ?? (leftChanges ? "left-changes" : undefined);
    const branch = base === null ? null : taskBranch(claimant.checkout, task);
    // A task with outputs keeps its worktree, since git may ignore an output, which is then on no branch.
    const isSpent = branch !== null && status === "done" && !terms?.outputs.length;
    return { id: task, outcome: status, verdict, reason: why, attempts, branch, stop, isSpent };
  }

  async function workIn(worktree: Repository) {
    const confined = await confineTo(run.confines, worktree);
    return confined.work(async () => {
      const versionBefore = await versionInPlace(run, claimant);
      const settled = await settle(await conclude(worktree, confined), confined, versionBefore);
      return { ...settled, isSpent: settled.isSpent && (await isRemovable(worktree, claimant.env)) };
    });
  }

  let heartbeat: NodeJS.Timeout | undefined;
  try {
    heartbeat = setInterval(() => renew().catch(() => {}), (await renew()).renew_every_ms);
    target = await landings?.target();
    const opened = base === null ? repository : await openWorktree(repository, target?.tip ?? base, task, claimant);
    const { isSpent, ...outcome } =
      "problem" in opened ? await settle(unprepared(opened.problem)) : await workIn(opened);
    if (isSpent && !("problem" in opened)) await removeWorktree(repository, opened, claimant.env);
    return outcome;
  } finally {
    clearInterval(heartbeat);
    // This releases whatever the session still holds. Its own failure must not hide an earlier error.
    await holder.ledger.call("end_shift", {}).catch(() => {});
  }
}

async function versionInPlace({ base, repository }: WorkerRun, { env }: Workspace): Promise<string | undefined> {
  return base === null
    ? scanCheckout(repository, env, false).then(
        ({ snapshot }) => snapshot.version,
        () => "unreadable",
      )
    : undefined;
}
