import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { projectProfiles } from "../checkout/project/project-profiles.ts";
import { requireRepository } from "../checkout/repository/repository.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import { LIMITS } from "../core/input/limits.ts";
import type { Reply } from "../core/operation/operation.ts";
import { WORKER_SESSION } from "../core/task/definition.ts";
import { findHarness } from "../models/launch-harness.ts";
import { findSandbox } from "../system/sandbox/sandbox.ts";
import { connectAgent } from "./agent-token.ts";
import type { StopReason } from "./conclusion.ts";
import type { WorkerRequest } from "./index.ts";
import { type TaskOutcome, type WorkerRun, workOn } from "./work-on-task.ts";
import { branchPoint } from "./worktree.ts";

export interface WorkerReport {
  items: TaskOutcome[];
  /** Why the worker stopped before it ran out of tasks, if it did. */
  stopped: { code: StopReason; message: string } | null;
}

const STOPS = {
  interrupted: "It was interrupted, and has released its tasks.",
  "usage-limit": "It stopped at a usage limit, and has released its unfinished tasks.",
  "over-budget": "It stopped at the budget for models, and has released its unfinished tasks.",
  "harness-failed": "It stopped, since the harness keeps failing.",
  "left-changes":
    "It stopped, since an unfinished task left changes in this checkout. Keep or undo them, then start it again.",
  unconfined: "It stopped, since the harness does not call Vouch's hooks.",
};

const stoppedBy = (code: StopReason | undefined) => (code ? { code, message: STOPS[code] } : null);

function existing(path: string): string {
  if (existsSync(path)) return path;
  throw new VouchError("not_found", `${path} does not exist, so it cannot be made writable.`, "Make it first.");
}

/** How often a worker checks whether another worker has made a task ready. */
const POLL = SECOND / 2;

/** Takes tasks until none is ready and no worker's task could make one ready. Each task gets its own session. */
export async function work(workspace: Workspace, request: WorkerRequest): Promise<Reply<WorkerReport>> {
  const { caller, env } = workspace;
  const { jobs, labels, space, max_tasks = LIMITS.pageItems } = request;
  const repository = requireRepository(workspace.checkout);
  const harness = findHarness(request.harness, env);
  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, ...(workspace.signal ? [workspace.signal] : [])]);
  const base = jobs === undefined ? null : await branchPoint(repository, env);
  const writable = (request.writable ?? []).map((path) => existing(resolve(workspace.cwd, path)));
  const harnessArgs = request.args ?? [];
  const confines = request.no_sandbox ? null : { sandbox: findSandbox(env), repository, env, writable, harnessArgs };
  // The profiles are read before any agent has been at the checkout, or it could choose its own reviewer.
  const profiles = projectProfiles(repository.root, env);
  const agentToken = await connectAgent(workspace);
  const run: WorkerRun = { request, harness, repository, base, signal, confines, profiles, agentToken };
  const name = caller.kind === "agent" && caller.harness === null ? caller.name : harness;

  const report: Reply<WorkerReport> = { items: [], stopped: null, notices: [] };
  let isWaiting = false;
  const running = new Set<Promise<void>>();
  const taken: string[] = [];
  let failure: unknown;
  const fail = (error: unknown) => {
    failure ??= error;
    halt.abort();
  };

  const newIdentity = () => ({ as: name, session: `${WORKER_SESSION}${randomUUID()}` });
  let identity = newIdentity();

  /** Returns whether there is anything more to wait for. */
  async function takeNext(): Promise<boolean> {
    const claimant = await workspace.enter({ ...identity, cwd: repository.root, hasNoWorktree: base !== null });
    // A task that this worker has released is left to others, or the worker would take it again and again.
    const { task, may_come, notices } = await claimant.ledger.call("claim_for_worker", {
      labels,
      space,
      except: taken,
    });
    if (task === null) {
      const isBusy = may_come || running.size > 0;
      report.notices = notices;
      if (may_come && running.size === 0 && !isWaiting)
        workspace.onProgress?.({ type: "worked", message: "Waiting for another worker." });
      isWaiting = running.size === 0;
      if (isBusy) await Promise.race([sleep(POLL), ...running]);
      return isBusy;
    }
    taken.push(task);
    const job: Promise<void> = workOn(run, claimant, identity, task)
      .then(({ stop, ...worked }) => {
        report.items.push(worked);
        workspace.onProgress?.({
          type: "worked",
          message: `${task} ${worked.outcome}: ${worked.reason ?? worked.verdict}`,
        });
        report.stopped ??= stoppedBy(stop);
        // Other work that is under way has been paid for, so it is finished, unless no hooks may be guarding it.
        if (stop === "unconfined") halt.abort();
      }, fail)
      .finally(() => running.delete(job));
    running.add(job);
    identity = newIdentity();
    return true;
  }

  try {
    while (!signal.aborted && !report.stopped && taken.length < max_tasks) {
      if (running.size >= (jobs ?? 1)) await Promise.race(running);
      else if (!(await takeNext())) break;
    }
  } catch (error) {
    fail(error);
  }
  await Promise.all(running);
  if (failure) throw failure;
  return { ...report, stopped: report.stopped ?? stoppedBy(signal.aborted ? "interrupted" : undefined) };
}
