import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { LandingFacts, Obstacle } from "../../core/measurement/landing-facts.ts";
import { describeObstacle } from "../../core/task/obstacle.ts";
import { LANDING_METHODS } from "../../core/task/task.ts";
import { tryLock } from "../../system/process/lock.ts";
import { Branches } from "../base/integration.ts";
import { projectIn } from "../change/declared-checks.ts";
import { contentInGit } from "../content/content.ts";
import { loadProject } from "../project/project.ts";
import { type Repository, requireRepository } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Stage } from "./assembly/assembly.ts";
import type { Waiting } from "./assembly/candidate.ts";
import { requireIdentity, writeCommits } from "./commits.ts";
import type { LandRequest } from "./index.ts";
import { moveBranch, planMove } from "./move-branch.ts";
import { sortNames } from "./named-work.ts";
import { type PullRequest, proposeLanding } from "./pull-request.ts";
import { type Lander, planOf, type Round, tryRound } from "./round.ts";
import { branchToLandOn, findTarget, push, type Target } from "./target.ts";
import type { Failure } from "./trials/attempt.ts";
import { describeFailures } from "./trials/obstacles.ts";

export interface Refusal extends Obstacle {
  /** A task or a branch. */
  task: string;
  /** Whom a task goes back to. */
  holder: string | null;
}

export interface LandReport {
  branch: string;
  dry_run: boolean;
  /** The tasks and branches that have landed now, or that would in a dry run. */
  landed: string[];
  refused: Refusal[];
  waiting: Waiting[];
  /** The tasks that the branch had already, without the ledger's knowing or although they were named. */
  found: { task: string; commit: string }[];
  /** Where the branch is now, if it has moved. */
  commit: string | null;
  /** How often the checks were run. */
  runs: number;
  /** The tests that failed and then passed on the same content. */
  flaky: string[];
  /** Set if the branch fails by itself, and nothing mends it. */
  broken: Pick<Obstacle, "reason" | "run" | "lines"> | null;
  /** The remote that has the result, if it was pushed. */
  pushed: string | null;
  pull_request: PullRequest | null;
  notices: Notice[];
}

/** What a worker adds, since the work that it lands is code that nobody has read. */
export interface Precautions {
  confine?: Lander["confine"];
}

/** How often a landing starts again because the branch or a task has changed under it. */
const MOST_ROUNDS = 10;

export async function land(given: Workspace, request: LandRequest, { confine }: Precautions = {}): Promise<LandReport> {
  const repository = requireRepository(given.checkout);
  const call = { cwd: repository.root, env: given.env };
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
      const clone = { repository, call, branches: await Branches.of(call) };
      const lander: Lander = { workspace, clone, request, names, confine: confine ?? ((action) => action()) };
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

/** Moves the branch and tells the ledger. Returns undefined, with nothing moved, if the round is out of date. */
async function carryOut(
  lander: Lander,
  target: Target,
  round: Round,
  runsHooks: boolean,
): Promise<Partial<LandReport> | undefined> {
  const { workspace, clone, request } = lander;
  const { repository, call } = clone;
  const { branch, local, remote, tip } = target;
  const { passing, stages, trial } = round;
  if (!(await isCurrent(lander, target, round))) return undefined;

  const settings = await settingsAt(lander, tip);
  const checks = trial?.requirements ?? [];
  const written = await writeCommits(passing, stages, {
    call,
    method: request.method ?? settings?.method ?? LANDING_METHODS[0],
    checks,
    waiver: request.waive && `${request.waive} (${workspace.caller.name})`,
    mask: (await workspace.secrets()).maskProse,
  });
  const commit = written.at(-1) ?? tip;
  const propose = async () => {
    const lot = {
      target,
      candidates: passing,
      commit,
      tree: (stages.at(-1) as Stage).tree,
      checks,
      pushes: request.push ?? false,
    };
    const pull_request = passing.length > 0 ? await proposeLanding(workspace, lot, call) : null;
    await record(lander, branch, round, []);
    return { landed: [], pull_request, pushed: (request.push && pull_request && remote?.name) || null };
  };
  if (request.pull_request || settings?.protected) return propose();

  const moves = commit !== local && (passing.length > 0 || request.push === true);
  const handoffs = passing.flatMap(({ subject }) => subject?.code ?? []);
  const move = { branch, from: local, to: commit, handoffs, runsHooks };
  const landed = { commit: passing.length > 0 ? commit : null };
  if (!request.push || !remote || !trial || remote.commit === commit) {
    if (moves && !(await moveBranch(repository, move, call))) return undefined;
    await record(lander, branch, round, written);
    return landed;
  }

  if (moves) await planMove(repository, move, call);
  const pushed = await push({ remote: remote.name, branch, commit, expected: remote.commit }, call);
  if (pushed === "moved") return undefined;
  if (pushed === "declined" && passing.length > 0) return propose();
  if (pushed === "declined") {
    const hint = "Put its commits on another branch, and open a pull request.";
    throw new VouchError("not_allowed", `${remote.name} refuses pushes to ${branch}.`, hint);
  }
  // Once the remote has the commit it has landed, whatever has become of the local branch meanwhile.
  const follows = !moves || (await moveBranch(repository, move, call).catch(() => false));
  await record(lander, branch, round, written);
  const behind: Notice = {
    code: "NOT_IN_CHECKOUT",
    message: `The local ${branch} could not follow.`,
    next: "git pull",
  };
  return { ...landed, pushed: remote.name, notices: [...round.queue.notices, ...(follows ? [] : [behind])] };
}

/** A task may have been rejected while the checks ran. */
async function isCurrent(lander: Lander, target: Target, { passing }: Round): Promise<boolean> {
  if (passing.length === 0) return true;
  const { subjects } = await planOf(lander, target);
  return passing.every(
    ({ subject }) => !subject || subjects.some(({ handoff, may_land }) => handoff === subject.handoff && may_land),
  );
}

/** The table `[land]` of the branch, or else of the checkout, where vouch.toml may not be committed yet. */
async function settingsAt({ clone: { repository, call } }: Lander, tip: string) {
  const files = await contentInGit(tip, call);
  return (files && (await projectIn(files)))?.land ?? loadProject(repository.root).land;
}

async function record(
  { workspace, request }: Lander,
  branch: string,
  { queue, passing, refused }: Round,
  written: string[],
) {
  const arrivals: LandingFacts["arrivals"] = [...queue.arrivals];
  for (const [index, commit] of written.entries()) {
    const { subject, head } = passing[index] as Round["passing"][number];
    if (subject)
      arrivals.push({ task: subject.task, handoff: subject.handoff, arrival: { commit, head, by_hand: false } });
  }
  const refusals = refused.flatMap(({ candidate: { subject }, obstacle }) =>
    subject ? { task: subject.task, handoff: subject.handoff, obstacle } : [],
  );
  if (arrivals.length + refusals.length > 0)
    await workspace.ledger.call(
      "record_landing",
      { waive: request.waive },
      { measured: { branch, arrivals, refusals } },
    );
}

function reportOf({ queue, passing, refused, waiting, flaky, broken }: Round, branch: string, request: LandRequest) {
  const [first] = broken;
  const report: Omit<LandReport, "runs"> = {
    branch,
    dry_run: request.dry_run ?? false,
    landed: passing.map(({ id }) => id),
    refused: refused.map(({ candidate: { id, subject }, obstacle }) => ({
      task: id,
      ...obstacle,
      reason: describeObstacle(obstacle),
      holder: subject?.holder ?? null,
    })),
    waiting,
    found: queue.found,
    commit: null,
    flaky: flaky.map(({ test, check }: Failure) => test ?? check ?? ""),
    broken: first ? { reason: describeFailures(broken), run: first.run, lines: first.lines } : null,
    pushed: null,
    pull_request: null,
    notices: queue.notices,
  };
  return report;
}
