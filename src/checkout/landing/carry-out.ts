// Acts on a round: writes its commits, pushes them, moves the branch, and tells the ledger.

import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { LandingFacts } from "../../core/measurement/landing-facts.ts";
import { LANDING_METHODS } from "../../core/task/task.ts";
import { projectIn } from "../change/declared-checks.ts";
import { contentInGit } from "../content/content.ts";
import { loadProject } from "../project/project.ts";
import { isRunnerHere } from "../witness/witness.ts";
import type { Stage } from "./assembly/assembly.ts";
import { writeCommits } from "./commits.ts";
import { moveBranch, planMove } from "./move-branch.ts";
import { proposeLanding } from "./pull-request.ts";
import type { LandReport } from "./report.ts";
import { type Lander, planOf, type Round } from "./round.ts";
import { push, type Target } from "./target.ts";
import { witnessRound } from "./witness-round.ts";

/** Returns undefined, with nothing moved, if the round is out of date. */
export async function carryOut(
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
  if (await isRunnerHere(workspace)) round.notices.push(...(await witnessRound(workspace, round, commit)));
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
  return { ...landed, pushed: remote.name, notices: [...round.notices, ...(follows ? [] : [behind])] };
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
  { arrivals: known, passing, refused }: Round,
  written: string[],
) {
  const arrivals: LandingFacts["arrivals"] = [...known.news];
  for (const [index, commit] of written.entries()) {
    const { subject, head } = passing[index] as Round["passing"][number];
    if (subject)
      arrivals.push({
        task: subject.task,
        handoff: subject.handoff,
        arrival: { commit, head, by_hand: false, reverted: false },
      });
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
