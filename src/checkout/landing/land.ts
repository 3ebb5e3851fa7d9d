import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { VouchError } from "../../core/errors/errors.ts";
import { tryLock } from "../../system/process/lock.ts";
import { Branches } from "../base/integration.ts";
import { type Repository, requireRepository } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { openClone } from "./assembly/clone.ts";
import { carryOut } from "./carry-out.ts";
import { requireIdentity } from "./commits.ts";
import type { LandRequest } from "./index.ts";
import { sortNames } from "./queue/named-work.ts";
import { type LandReport, reportOf } from "./report.ts";
import { type Lander, tryRound } from "./round.ts";
import { branchToLandOn, findTarget } from "./target.ts";

/** What a worker adds, since the work that it lands is code that nobody has read. */
export interface Precautions {
  confine?: Lander["confine"];
  only?: Lander["only"];
  /** More variables for the calls of git that are not confined. */
  gitEnv?: Workspace["env"];
}

/** How often a landing starts again because the branch or a task has changed under it. */
const MOST_ROUNDS = 10;

export async function land(given: Workspace, request: LandRequest, precautions: Precautions = {}): Promise<LandReport> {
  const { confine, only, gitEnv } = precautions;
  const repository = requireRepository(given.checkout);
  const call = { cwd: repository.root, env: { ...given.env, ...gitEnv } };
  if (request.waive !== undefined && !request.targets?.length)
    throw new VouchError(
      "invalid_input",
      "A waiver is for the work that you name.",
      "Name it: vouch land ID --waive REASON",
    );
  const branch = branchToLandOn(await Branches.of(call), request.onto);
  if (!request.dry_run) await requireIdentity(call);
  const { workspace, runs } = countingRuns(given);
  const names = request.targets?.length ? await sortNames(workspace, request.targets) : undefined;

  const release = request.dry_run ? undefined : await waitForTurn(repository, workspace);
  try {
    for (let rounds = 0; rounds < MOST_ROUNDS; rounds++) {
      const target = await findTarget(branch, request.push ?? false, call);
      const clone = await openClone(repository, call);
      const lander: Lander = { workspace, clone, request, names, only, confine: confine ?? ((action) => action()) };
      const round = await tryRound(lander, target);
      const ended = request.dry_run ? {} : await carryOut(lander, target, round, confine === undefined);
      if (ended) return { ...reportOf(round, branch, request), ...ended, runs: runs() };
    }
  } finally {
    release?.();
  }
  throw new VouchError(
    "conflict",
    `${branch} moved ${MOST_ROUNDS} times while the checks ran.`,
    "Land again when it is quieter.",
  );
}

/** A run is one go of the checks, so this counts the check that was started most often. */
function countingRuns(workspace: Workspace) {
  const counts = new Map<string, number>();
  const onProgress: Workspace["onProgress"] = (progress) => {
    if (progress.type === "check_began" && !progress.isSetup)
      counts.set(progress.check, (counts.get(progress.check) ?? 0) + 1);
    workspace.onProgress?.(progress);
  };
  return { workspace: { ...workspace, onProgress }, runs: () => Math.max(0, ...counts.values()) };
}

async function waitForTurn({ folder }: Repository, { signal, onProgress }: Workspace): Promise<() => void> {
  for (let tries = 0; !signal?.aborted; tries++) {
    const { release } = tryLock(join(folder, "land.lock"));
    if (release) return release;
    if (tries === 0) onProgress?.({ type: "worked", message: "Waiting for another landing." });
    await sleep(100);
  }
  throw new VouchError("interrupted", "The landing was interrupted while it waited for another.", "Run it again.");
}
