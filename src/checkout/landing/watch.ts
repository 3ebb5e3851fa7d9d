// Lands each task as it is asked for on the board, until it is interrupted.

import { setTimeout as sleep } from "node:timers/promises";
import { VouchError } from "../../core/errors/errors.ts";
import { SECOND } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { clip } from "../../util/text/text.ts";
import { Branches } from "../base/integration.ts";
import { requireRepository } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { requireIdentity } from "./commits.ts";
import type { LandRequest } from "./index.ts";
import { land } from "./land.ts";
import type { LandReport } from "./report.ts";
import { branchToLandOn } from "./target.ts";

const POLL_INTERVAL = SECOND;

export async function landOnRequest(workspace: Workspace, request: LandRequest): Promise<LandReport> {
  const { ledger, signal, onProgress } = workspace;
  if (request.targets?.length || request.dry_run || request.pull_request || request.waive !== undefined)
    throw new VouchError(
      "invalid_input",
      "A landing that watches takes only what is asked for on the board, and lands it.",
      "Leave out the tasks, --dry-run, --pull-request and --waive.",
    );
  const say = (message: string) => onProgress?.({ type: "worked", message });
  const sum = await emptyReport(workspace, request);
  say(`Landing on ${sum.branch} what is asked for on the board. Ctrl-C ends this.`);
  while (!signal?.aborted) {
    const { tasks } = await ledger.call("landing_requests", {}).catch(unlessUnreachable);
    if (tasks.length === 0) {
      await sleep(POLL_INTERVAL, undefined, { signal }).catch(() => {});
      continue;
    }
    const outcome = await land(workspace, { ...request, targets: tasks }).catch(asRefusal);
    if (!(outcome instanceof VouchError)) add(sum, outcome);
    // A request that was cut short stays for the next landing.
    if (signal?.aborted) break;
    for (const task of tasks) {
      const reason = fateOf(task, outcome);
      say(`${task}: ${reason}`);
      await ledger
        .call("close_landing_request", { task, reason: clip(reason, LIMITS.lineLength) })
        .catch(unlessUnreachable);
    }
  }
  return sum;
}

async function emptyReport({ checkout, env }: Workspace, { onto }: LandRequest): Promise<LandReport> {
  const call = { cwd: requireRepository(checkout).root, env };
  await requireIdentity(call);
  const lists = { landed: [], refused: [], waiting: [], found: [], flaky: [], notices: [] };
  const branch = branchToLandOn(await Branches.of(call), onto);
  return { ...lists, branch, dry_run: false, commit: null, runs: 0, broken: null, pushed: null, pull_request: null };
}

function add(sum: LandReport, { landed, refused, commit, runs, pushed }: LandReport): void {
  sum.landed.push(...landed);
  sum.refused.push(...refused);
  Object.assign(sum, { commit: commit ?? sum.commit, runs: sum.runs + runs, pushed: pushed ?? sum.pushed });
}

function fateOf(task: string, outcome: LandReport | VouchError): string {
  if (outcome instanceof VouchError) return outcome.message;
  const { branch, landed, refused, waiting, broken } = outcome;
  if (landed.includes(task)) return `it has landed on ${branch}.`;
  const refusal = refused.find((one) => one.task === task);
  if (refusal) return `it ${refusal.reason}.`;
  if (broken) return `${branch} ${broken.reason} by itself.`;
  return `it ${waiting.find((one) => one.task === task)?.reason ?? `is on ${branch} already`}.`;
}

function asRefusal(error: unknown): VouchError {
  if (error instanceof VouchError) return error;
  throw error;
}

/** A server that restarts must not end the watch. */
function unlessUnreachable(error: unknown): { tasks: string[] } {
  if (["ledger_unreachable", "ledger_busy"].includes(asRefusal(error).code)) return { tasks: [] };
  throw error;
}
