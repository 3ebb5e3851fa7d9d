// One try at a landing, up to the point where something would move: what is taken, what holds, and what does not.

import type { Notice } from "../../core/errors/notices.ts";
import type { Obstacle } from "../../core/measurement/landing-facts.ts";
import type { LandingPlan } from "../../ledger/landing/landing-plan.ts";
import { gitLines } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";
import { openProposal } from "../check/proposal.ts";
import { GitObjects } from "../content/git-files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Assembly, type Stage } from "./assembly/assembly.ts";
import { type Candidate, type Waiting, withNeeds } from "./assembly/candidate.ts";
import type { Clone } from "./assembly/clone.ts";
import type { LandRequest } from "./index.ts";
import { Arrivals } from "./queue/arrivals.ts";
import { judgeBranch, requireUnpushedSound } from "./queue/named-work.ts";
import { OthersWork } from "./queue/others-work.ts";
import { type NamedBranch, queueOf } from "./queue/queue.ts";
import type { Target } from "./target.ts";
import { attempt, concernsInFiles, type Failure } from "./trials/attempt.ts";
import { explainRest, likelyFixes } from "./trials/obstacles.ts";
import { type Searching, search } from "./trials/search.ts";
import { type Trial, Trials } from "./trials/trials.ts";

export interface Round {
  arrivals: Arrivals;
  notices: Notice[];
  passing: Candidate[];
  /** The tip, and then one for each that passes. */
  stages: Stage[];
  /** What the checks showed on the last of those, if they were asked. */
  trial: Trial | undefined;
  refused: { candidate: Candidate; obstacle: Obstacle }[];
  waiting: Waiting[];
  flaky: Failure[];
  /** The failures of the branch itself, if they kept all from landing. */
  broken: Failure[];
}

export interface Lander {
  workspace: Workspace;
  clone: Clone;
  request: LandRequest;
  names: { tasks: string[]; branches: string[] } | undefined;
  /** If it is set, no other task lands, not even for the sake of one of these. */
  only?: readonly string[] | undefined;
  /** Wraps all that runs the work's own code. */
  confine<Result>(action: () => Promise<Result>): Promise<Result>;
}

export async function planOf(lander: Lander, target: Target): Promise<LandingPlan> {
  const [plan, { only }] = [await wholePlanOf(lander, target), lander];
  if (!only) return plan;
  const subjects = plan.subjects.map((subject) =>
    only.includes(subject.task) ? { ...subject, is_wanted: true } : { ...subject, is_wanted: false, may_land: false },
  );
  return { ...plan, subjects };
}

/** The ledger's word that a task has landed holds unless this clone has the commit, and the branch does not. */
async function wholePlanOf(
  { workspace, clone, request, names }: Lander,
  { branch, tip }: Target,
): Promise<LandingPlan> {
  const input = {
    branches: unique([branch, clone.branches.integration ?? branch]),
    named: names?.tasks,
    waive: request.waive,
  };
  const plan = await workspace.ledger.call("landing_plan", input);
  const onBranch = plan.landed.filter((landing) => landing.branch === branch);
  const known = await new GitObjects(clone.call).commitsAtHand(onBranch.map(({ commit }) => commit));
  if (known.size === 0) return plan;
  const lost = await gitLines(["rev-list", "--stdin"], {
    ...clone.call,
    input: [[...known, `^${tip}`, ""].join("\n")],
  });
  const doubted = onBranch.flatMap(({ task, commit }) => (lost.includes(commit) ? task : []));
  return doubted.length > 0 ? workspace.ledger.call("landing_plan", { ...input, doubted }) : plan;
}

export async function tryRound(lander: Lander, target: Target): Promise<Round> {
  const { workspace, clone, request, confine } = lander;
  const [{ branch, tip }, { call }] = [target, clone];
  if (request.push) await requireUnpushedSound(workspace, target);
  const assembly = new Assembly(clone);
  const { candidates, arrivals, waiting, notices } = await lineUp(lander, target, assembly);

  const options = { tip, force: request.force ?? false, signal: workspace.signal };
  const trials = new Trials(assembly, (trying) => confine(() => attempt(workspace, trying)), options);
  const searching: Searching = { assembly, trials, tip, likelyFixes: (among) => likelyFixes(among, tip, call) };
  let found = await search(searching, candidates);
  // Commits that only this clone has are pushed too, so they must pass even if nothing lands with them.
  if (request.push && tip !== target.remote?.commit && "passing" in found && !found.trial) {
    const trial = await trials.of([]);
    found = trial.failures.length > 0 ? { broken: trial } : { ...found, trial };
  }

  const passing = "passing" in found ? found.passing : [];
  const round = { arrivals, notices, passing, stages: (await assembly.of(tip, passing)).stages };
  if ("broken" in found) {
    const held = candidates.map(({ id }) => ({ task: id, reason: `waits for ${branch} to be mended`, on: [] }));
    const flaky = [...trials.flaky.values()];
    return {
      ...round,
      trial: undefined,
      refused: [],
      waiting: [...waiting, ...held],
      flaky,
      broken: found.broken.failures,
    };
  }

  const secrets = await workspace.secrets();
  const rest = await explainRest(
    { ...searching, call, branch, queue: candidates, landed: arrivals.all, secrets },
    found,
  );
  const flaky = [...trials.flaky.values()];
  return {
    ...round,
    trial: found.trial,
    refused: rest.refused,
    waiting: [...waiting, ...rest.waiting],
    flaky,
    broken: [],
  };
}

async function lineUp(lander: Lander, target: Target, assembly: Assembly) {
  const { workspace, clone, request, names, confine } = lander;
  const [{ branch, tip }, isWaived] = [target, request.waive !== undefined];
  const { subjects, landed, under_way } = await planOf(lander, target);
  const named: NamedBranch[] = [];
  for (const ref of names?.branches ?? []) named.push(await confine(() => judgeBranch(workspace, ref, tip, isWaived)));
  const arrivals = new Arrivals(clone, target, landed);
  const others = new OthersWork({ clone, ledger: workspace.ledger, subjects, under_way, arrivals, tip });
  const queue = await queueOf({ clone, assembly, arrivals, others, subjects, branch, tip, isWaived }, named);
  // A task that was never run has concerns that its handoff does not list, and a waiver covers those too.
  for (const candidate of queue.candidates.filter(({ isWaived }) => isWaived)) {
    const { last } = await assembly.of(tip, withNeeds([candidate], queue.candidates));
    const proposal = await openProposal(workspace, { ref: last.commit, base: tip });
    candidate.accepted.push(...(await concernsInFiles(workspace, proposal)));
  }
  return { ...queue, arrivals };
}
