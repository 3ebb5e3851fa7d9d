import { startTask } from "../checkout/facts/start-task.ts";
import type { Repository } from "../checkout/repository/repository.ts";
import { scanCheckout } from "../checkout/snapshot/checkout-scan.ts";
import { readTask } from "../checkout/workspace/read-task.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { isHandedOff, type TaskStatus } from "../core/task/task.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import type { HookedHarness } from "../harnesses/index.ts";
import { plural } from "../util/text/text.ts";
import { attempt, requireHooks } from "./attempt.ts";
import { applyConclusion, type Conclusion, type Stop } from "./conclusion.ts";
import type { WorkerRequest } from "./index.ts";
import { branchOf, openWorktree, removeWorktree } from "./worktree.ts";

/** What all the tasks of one `vouch worker` share. */
export interface WorkerRun {
  request: WorkerRequest;
  harness: HookedHarness;
  repository: Repository;
  /** The commit that tasks' branches start from. Null where they are worked on in place. */
  base: string | null;
  signal: AbortSignal;
}

export interface Worked {
  id: string;
  /** Its status when the worker let go of it. */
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
): Promise<Worked & { stop: Stop | undefined }> {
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
    for (let setback: string | null = null; ; ) {
      attempts++;
      claimant.onProgress?.({ type: "worked", message: `${task} attempt ${attempts}: ${started.title}` });
      const result = await attempt(run, there, started, setback);
      if (!("setback" in result)) return result;
      if (attempts > (request.retries ?? DEFAULT_RETRIES))
        return { ...result.giveUp, text: `After ${plural(attempts, "attempt")}: ${result.giveUp.text}` };
      setback = result.setback;
    }
  }

  let heartbeat: NodeJS.Timeout | undefined;
  try {
    heartbeat = setInterval(() => renew().catch(() => {}), (await renew()).renew_every_ms);
    const found = await contentInPlace(run, claimant);
    const conclusion = await conclude();
    const { held } = await renew();
    if (held) await applyConclusion(holder, task, conclusion);
    const { status, verdict, reason, terms } = await readTask(holder, task);
    // An output may be a file that git ignores, and so is on no branch.
    if (base !== null && status === "done" && !terms?.outputs.length)
      await removeWorktree(repository, task, claimant.env);
    const why = reason ?? (held && status === "todo" ? conclusion.text : null);
    // The next task would be judged on what this one left half done.
    const leftChanges = !isHandedOff(status) && found !== (await contentInPlace(run, claimant));
    const asked = lost.signal.aborted && conclusion.stop === "interrupted" ? undefined : conclusion.stop;
    const stop = asked ?? (leftChanges ? "left-changes" : undefined);
    return {
      id: task,
      outcome: status,
      verdict,
      reason: why,
      attempts,
      branch: base === null ? null : branchOf(task),
      stop,
    };
  } finally {
    clearInterval(heartbeat);
    // This releases whatever the session still holds, even after an error, which it must not hide.
    await holder.ledger.call("end_shift", {}).catch(() => {});
  }
}

async function contentInPlace({ base, repository }: WorkerRun, { env }: Workspace): Promise<string | undefined> {
  return base === null
    ? scanCheckout(repository, env, false).then(
        ({ snapshot }) => snapshot.version,
        () => "unreadable",
      )
    : undefined;
}
