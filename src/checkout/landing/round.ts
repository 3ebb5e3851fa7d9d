// One try at a landing, up to the point where something would move: what is taken, what holds, and what does not.

import type { Obstacle } from "../../core/measurement/landing-facts.ts";
import type { LandingPlan } from "../../ledger/landing/landing-plan.ts";
import { gitLines } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";
import { openProposal } from "../check/proposal.ts";
import { GitObjects } from "../content/git-files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Assembly, type Stage } from "./assembly/assembly.ts";
import { type Candidate, type Waiting, withNeeds } from "./assembly/candidate.ts";
import type { Clone } from "./assembly/handoff-commits.ts";
import type { LandRequest } from "./index.ts";
import { judgeBranch, requireUnpushedSound } from "./named-work.ts";
import { type NamedBranch, Queue, waitingOn } from "./queue.ts";
import type { Target } from "./target.ts";
import { attempt, concernsInFiles, type Failure } from "./trials/attempt.ts";
import { describeFailures, likelyFixes, obstacleOfConflict, obstacleOfCulprit } from "./trials/obstacles.ts";
import { type Searching, search } from "./trials/search.ts";
import { type Trial, Trials } from "./trials/trials.ts";

export interface Round {
  queue: Queue;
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
  /** Wraps all that runs the work's own code. */
  confine<Result>(action: () => Promise<Result>): Promise<Result>;
}

/** The ledger's word that a task has landed holds unless this clone has the commit, and the branch does not. */
export async function planOf(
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
  const { workspace, clone, request, names, confine } = lander;
  const { branch, tip } = target;
  const { call } = clone;
  const [assembly, isWaived] = [new Assembly(call), request.waive !== undefined];
  if (request.push) await requireUnpushedSound(workspace, target);
  const plan = await planOf(lander, target);
  const named: NamedBranch[] = [];
  for (const ref of names?.branches ?? []) named.push(await confine(() => judgeBranch(workspace, ref, tip, isWaived)));
  const queue = await Queue.of({ clone, assembly, branch, tip, isWaived }, plan, named);
  const { candidates } = queue;
  for (const candidate of candidates.filter(({ isWaived }) => isWaived)) {
    const { last } = await assembly.of(tip, withNeeds([candidate], candidates));
    candidate.accepted.push(
      ...(await concernsInFiles(workspace, await openProposal(workspace, { ref: last.commit, base: tip }))),
    );
  }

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
  const { stages } = await assembly.of(tip, passing);
  const common = { queue, passing, stages, trial: undefined, refused: [], broken: [] };
  if ("broken" in found) {
    const held = candidates.map(({ id }) => ({ task: id, reason: `waits for ${branch} to be mended`, on: [] }));
    return {
      ...common,
      waiting: [...queue.waiting, ...held],
      flaky: [...trials.flaky.values()],
      broken: found.broken.failures,
    };
  }

  const secrets = await workspace.secrets();
  const mask = (path: string, text: string) => secrets.maskFile(path, text);
  const explaining = { ...searching, call, branch, queue: candidates, landed: queue.landed, mask };
  const [refused, waiting]: [Round["refused"], Waiting[]] = [[], queue.waiting];
  const isOut = (id: string) => !passing.some((candidate) => candidate.id === id);
  for (const candidate of candidates.filter(({ id }) => isOut(id))) {
    const { id, needs, follows } = candidate;
    const culprit = found.culprits.find((one) => one.candidate === candidate);
    const conflict = found.conflicts.find((one) => one.candidate === candidate);
    const lacking = (culprit || conflict ? follows : needs.map((need) => need.id)).filter(isOut);
    if (lacking.length > 0 && !culprit?.with.length) waiting.push(waitingOn(id, lacking));
    else if (culprit?.failures[0]?.kind === "unavailable")
      waiting.push({ task: id, reason: describeFailures(culprit.failures), on: [] });
    else if (culprit) refused.push({ candidate, obstacle: await obstacleOfCulprit(explaining, culprit) });
    else if (conflict) refused.push({ candidate, obstacle: await obstacleOfConflict(explaining, conflict) });
  }
  return { ...common, trial: found.trial, refused, waiting, flaky: [...trials.flaky.values()] };
}
