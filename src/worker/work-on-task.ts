import { startTask } from "../checkout/facts/start-task.ts";
import type { Repository } from "../checkout/repository/repository.ts";
import { scanCheckout } from "../checkout/snapshot/checkout-scan.ts";
import { fetchTask } from "../checkout/workspace/fetch-task.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { isHandedOff, type TaskStatus } from "../core/task/task.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import type { HookedHarness } from "../harnesses/index.ts";
import { plural } from "../util/text/text.ts";
import { attemptTask, requireHooks } from "./attempt.ts";
import { reviewIfRequired } from "./change-review.ts";
import { applyConclusion, type Conclusion, type StopReason } from "./conclusion.ts";
import type { WorkerRequest } from "./index.ts";
import { openWorktree, removeWorktree, taskBranch } from "./worktree.ts";

/** What all the tasks of one `vouch worker` share. */
export interface WorkerRun {
  request: WorkerRequest;
  harness: HookedHarness;
  repository: Repository;
  /** The commit that task branches start from. It is null if tasks are worked on in place. */
  base: string | null;
  signal: AbortSignal;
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
  const { base, repository, request } = run;
  const lost = new AbortController();
  const signal = AbortSignal.any([run.signal, lost.signal]);
  let holder = claimant;
  let attempts = 0;

  // Any call renews the claim.
  const renew = async () => {
    const plan = await holder.ledger.call("proof_plan", { task });
    if (!plan.held) lost.abort();
    return plan;
  };

  async function conclude(): Promise<Conclusion> {
    const opened =
      base === null ? { root: repository.root } : await openWorktree({ ...claimant, signal }, repository, base, task);
    if ("problem" in opened) return { status: signal.aborted ? "todo" : "blocked", text: opened.problem };
    const there = { ...(await claimant.enter({ ...identity, cwd: opened.root })), signal };
    const started = await startTask(there, { task, status: "doing" });
    holder = there;
    if (started.definition !== null) await requireHooks(run, there);
    for (let feedback: string | null = null; ; ) {
      attempts++;
      claimant.onProgress?.({ type: "worked", message: `${task} attempt ${attempts}: ${started.title}` });
      const result = await attemptTask(run, there, started, feedback);
      if (!("feedback" in result)) return result;
      if (attempts > (request.retries ?? DEFAULT_RETRIES))
        return { ...result.giveUp, text: `After ${plural(attempts, "attempt")}: ${result.giveUp.text}` };
      feedback = result.feedback;
    }
  }

  let heartbeat: NodeJS.Timeout | undefined;
  try {
    heartbeat = setInterval(() => renew().catch(() => {}), (await renew()).renew_every_ms);
    const versionBefore = await versionInPlace(run, claimant);
    const conclusion = await conclude();
    const { held } = await renew();
    if (held) await applyConclusion(holder, task, conclusion);
    // The claim has ended with the handoff, so only the worker's own signal stops the review.
    const unreviewed = held ? await reviewIfRequired({ ...claimant, signal: run.signal }, task) : null;
    const { status, verdict, reason, terms } = await fetchTask(holder, task);
    // A task with outputs keeps its worktree, since git may ignore an output, which is then on no branch.
    if (base !== null && status === "done" && !terms?.outputs.length)
      await removeWorktree(repository, task, claimant.env);
    const why = reason ?? unreviewed ?? (held && status === "todo" ? conclusion.text : null);
    // The worker must stop if this task left changes in place, or the next task would be judged on them.
    const leftChanges = !isHandedOff(status) && versionBefore !== (await versionInPlace(run, claimant));
    const requestedStop = lost.signal.aborted && conclusion.stop === "interrupted" ? undefined : conclusion.stop;
    const stop = requestedStop ?? (leftChanges ? "left-changes" : undefined);
    return {
      id: task,
      outcome: status,
      verdict,
      reason: why,
      attempts,
      branch: base === null ? null : taskBranch(task),
      stop,
    };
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
