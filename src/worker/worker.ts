import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { projectProfiles } from "../checkout/project/project-profiles.ts";
import { requireRepository } from "../checkout/repository/repository.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { VouchError } from "../core/errors/errors.ts";
import type { Notice } from "../core/errors/notices.ts";
import { SECOND } from "../core/input/duration.ts";
import { LIMITS } from "../core/input/limits.ts";
import type { Reply } from "../core/operation/operation.ts";
import { WORKER_SESSION } from "../core/task/definition.ts";
import { isHandedOff } from "../core/task/task.ts";
import { findHarness } from "../models/launch-harness.ts";
import { findSandbox } from "../system/sandbox/sandbox.ts";
import { connectAgent } from "./agent-token.ts";
import type { StopReason } from "./conclusion.ts";
import type { WorkerRequest } from "./index.ts";
import { Landings, type WorkerLanding } from "./landings.ts";
import { type TaskOutcome, type WorkerRun, workOn } from "./work-on-task.ts";
import { branchPoint } from "./worktree.ts";

export interface WorkerReport {
  items: TaskOutcome[];
  /** Why the worker stopped before it ran out of tasks, if it did. */
  stopped: { code: StopReason; message: string } | null;
  /** Is null without `land`. */
  landing: WorkerLanding | null;
}

const STOPS = {
  interrupted: "It was interrupted, and has released its tasks.",
  "usage-limit": "It stopped at a usage limit, and has released its unfinished tasks.",
  "over-budget": "It stopped at the budget for models, and has released its unfinished tasks.",
  "harness-failed": "It stopped, since the harness keeps failing.",
  "left-changes":
    "It stopped, since an unfinished task left changes in this checkout. Keep or undo them, then start it again.",
  unconfined: "It stopped, since the harness does not call Vouch's hooks.",
  "cannot-land": "It stopped, since it cannot land.",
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
  const base = jobs === undefined && !request.land ? null : await branchPoint(repository, env);
  const writable = (request.writable ?? []).map((path) => existing(resolve(workspace.cwd, path)));
  const harnessArgs = request.args ?? [];
  const confines = request.no_sandbox ? null : { sandbox: findSandbox(env), repository, env, writable, harnessArgs };
  // The profiles are read before any agent has been at the checkout, or it could choose its own reviewer.
  const profiles = projectProfiles(repository.root, env);
  const agentToken = await connectAgent(workspace);
  const name = caller.kind === "agent" && caller.harness === null ? caller.name : harness;
  const newIdentity = () => ({ as: name, session: `${WORKER_SESSION}${randomUUID()}` });
  const enter = (identity: ReturnType<typeof newIdentity>) =>
    workspace.enter({ ...identity, cwd: repository.root, hasNoWorktree: base !== null });
  const landings = request.land
    ? await Landings.of({ ...(await enter(newIdentity())), signal }, request, confines)
    : null;
  const run: WorkerRun = { request, harness, repository, base, landings, signal, confines, profiles, agentToken };

  const outcomes = new Map<string, TaskOutcome>();
  let stopped: WorkerReport["stopped"] = null;
  let notices: Notice[] = [];
  let isWaiting = false;
  /** Each job ends once its task has landed or been refused, so that the next starts from the result. */
  const running = new Map<Promise<void>, string>();
  const taken = new Set<string>();
  /** A task that this worker has released is left to others, or the worker would take it again and again. */
  const passedOver = new Set<string>();
  let failure: unknown;
  const fail = (error: unknown) => {
    failure ??= error;
    halt.abort();
  };
  let identity = newIdentity();

  /**
   * Tasks that came back are mended one at a time, or they would clash again. One that has come back twice is mended
   * with nothing else under way.
   */
  function whatToTake(): { only?: string[] } | null {
    const busy = [...running.values()];
    const mostReturns = (tasks: string[]) => Math.max(0, ...tasks.map((task) => landings?.returnsOf(task) ?? 0));
    const returned = [...(landings?.returned ?? [])].filter((task) => !busy.includes(task));
    if (busy.length > 0 && mostReturns([...busy, ...returned]) > 1) return null;
    if (returned.length > 0 && mostReturns(busy) === 0) return { only: returned };
    return taken.size < max_tasks ? {} : null;
  }

  /** Returns whether there is anything more to wait for. */
  async function takeNext({ only }: { only?: string[] }): Promise<boolean> {
    const claimant = await enter(identity);
    const underWay = [...running.values()];
    const claim = await claimant.ledger.call("claim_for_worker", {
      labels,
      space,
      only,
      except: only ? [] : [...passedOver],
      landing: landings && !only ? underWay : undefined,
    });
    const { task, may_come } = claim;
    if (only && task === null) {
      // Another has them, or they wait for a task that came back too. Then they are taken like any that is ready.
      for (const other of only) for (const set of [landings?.returned, passedOver]) set?.delete(other);
      return true;
    }
    if (task === null) {
      const isBusy = may_come || underWay.length > 0;
      notices = claim.notices;
      if (may_come && underWay.length === 0 && !isWaiting)
        workspace.onProgress?.({ type: "worked", message: "Waiting for another worker." });
      isWaiting = underWay.length === 0;
      if (isBusy) await Promise.race([sleep(POLL), ...running.keys()]);
      return isBusy;
    }
    for (const set of [taken, passedOver]) set.add(task);
    landings?.returned.delete(task);
    const job: Promise<void> = workOn(run, claimant, identity, task)
      .then(async ({ stop, ...worked }) => {
        landings?.setbacks.delete(task);
        outcomes.set(task, { ...worked, attempts: worked.attempts + (outcomes.get(task)?.attempts ?? 0) });
        workspace.onProgress?.({
          type: "worked",
          message: `${task} ${worked.outcome}: ${worked.reason ?? worked.verdict}`,
        });
        stopped ??= stoppedBy(stop);
        // Other work that is under way has been paid for, so it is finished, unless no hooks may be guarding it.
        if (stop === "unconfined") halt.abort();
        if (isHandedOff(worked.outcome)) await landings?.land(task);
      })
      .catch(fail)
      .finally(() => running.delete(job));
    running.set(job, task);
    identity = newIdentity();
    return true;
  }

  const mayGoOn = () => !signal.aborted && !stopped && !landings?.problem;
  try {
    // The first landing takes what an earlier run has left, and the last what has been approved meanwhile.
    await landings?.land();
    do {
      while (mayGoOn()) {
        const wanted = running.size < (jobs ?? 1) ? whatToTake() : null;
        if (!wanted && running.size > 0) await Promise.race(running.keys());
        else if (!wanted || !(await takeNext(wanted))) break;
      }
      await Promise.all(running.keys());
      await landings?.land();
    } while (mayGoOn() && landings?.returned.size);
  } catch (error) {
    fail(error);
  }
  await Promise.all(running.keys());
  if (failure) throw failure;
  if (landings?.problem) stopped ??= { code: "cannot-land", message: `${STOPS["cannot-land"]} ${landings.problem}` };
  return {
    items: [...outcomes.values()].map((outcome) => ({ ...outcome, ...landings?.setbacks.get(outcome.id) })),
    stopped: stopped ?? stoppedBy(signal.aborted ? "interrupted" : undefined),
    landing: landings?.report ?? null,
    notices: [...notices, ...(landings?.notices ?? [])],
  };
}
