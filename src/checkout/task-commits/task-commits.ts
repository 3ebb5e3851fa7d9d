// Ties handoffs to the commits of the project's history. This file keeps what the ledger shows of that up to date.

import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { isoTime } from "../../core/input/duration.ts";
import type { CodeLocation } from "../../core/measurement/kept-content.ts";
import type { Arrival, Landing } from "../../core/measurement/landing-facts.ts";
import type { TaskView } from "../../ledger/task-views/task-view.ts";
import { unique } from "../../util/text/text.ts";
import { memoized } from "../repository/memo.ts";
import type { Repository } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A task's landings as git shows them now. What the ledger did not know yet is recorded, if the caller may write. */
export async function currentLandings(workspace: Workspace, { id, handoff, landings }: TaskView): Promise<Landing[]> {
  const { checkout, ledger } = workspace;
  const repository = checkout?.repository;
  const code = handoff?.code;
  if (!repository || !handoff || !code) return landings;
  const key = [id, handoff.id, code.tree, landings];
  const found = await memoized(repository, "landing", key, () => lookUp(workspace, repository, id, landings, code));
  if (found === null) return landings;

  const { branch, arrival } = found;
  const measured = { branch, arrivals: [{ task: id, handoff: handoff.id, arrival }], refusals: [] };
  await ledger.call("record_landing", {}, { measured }).catch((error: unknown) => {
    if (!(error instanceof VouchError)) throw error;
  });
  const others = landings.filter((landing) => landing.branch !== branch);
  return arrival ? [...others, { ...arrival, branch, at: isoTime(workspace.clock()) }] : others;
}

/** The value is null if the ledger is right about the integration branch, or if this clone cannot tell. */
async function lookUp(
  { ledger, env }: Workspace,
  repository: Repository,
  task: string,
  known: readonly Landing[],
  code: CodeLocation,
) {
  const [{ Branches, isAncestor }, { askGit }, { isRevertedAt, locate }] = await Promise.all([
    import("../base/integration.ts"),
    import("../../system/git/git.ts"),
    import("./locate.ts"),
  ]);
  const call = { cwd: repository.root, env };
  const branches = await Branches.of(call);
  const branch = branches.integration ?? "";
  const copies = branches.named(branch);
  const tips = unique(copies.map(({ commit }) => commit));
  const refs = ["packed-refs", "reftable", "refs/heads", "refs/remotes", ...copies.map(({ ref }) => ref)];
  const answer = (value: { branch: string; arrival: Arrival | null } | null) => ({
    value,
    files: refs.map((name) => join(repository.commonDir, name)),
  });

  const recorded = known.find((landing) => landing.branch === branch);
  if (recorded) {
    const states: boolean[] = [];
    for (const tip of tips)
      if (await isAncestor(recorded.commit, tip, call)) states.push(await isRevertedAt({ repository, env }, code, tip));
    const { commit, by_hand, head } = recorded;
    const reverted = states.includes(true);
    if (states.length > 0)
      return answer(reverted === recorded.reverted ? null : { branch, arrival: { commit, by_hand, head, reverted } });
    if ((await askGit(["cat-file", "-e", commit], call)) === null) return answer(null);
  }
  const { subject } = await ledger.call("landing_subject", { task });
  for (const tip of tips) {
    const arrival = subject && (await locate({ repository, env }, subject, tip));
    if (arrival) return answer({ branch, arrival });
  }
  return answer(recorded ? { branch, arrival: null } : null);
}
