// Reads a landing back from the history. It is one commit for each task, of which only the last was tested.

import { LIMITS } from "../../core/input/limits.ts";
import type { GitCall } from "../../system/git/git.ts";
import { type LoggedCommit, loggedCommits, TRAILERS } from "../task-commits/trailers.ts";

/** The holder's earlier commits in a rebase carry only a name. */
const isPartOf = (tested: string, { trailers }: LoggedCommit) =>
  trailers.tested.length > 0 ? trailers.tested.join() === tested : trailers.task.length + trailers.branch.length > 0;

const hasOwnTree = ({ tree, trailers }: LoggedCommit) => trailers.tree.join() === tree;

/** The commit whose tree the checks ran on, if it is this one or follows it in the same landing. */
export async function testedCommit(landed: LoggedCommit, call: GitCall): Promise<LoggedCommit | undefined> {
  const tested = landed.trailers.tested.join();
  if (!/^[0-9a-f]{40,64}$/.test(tested)) return undefined;
  if (tested === landed.tree) return landed;
  const later = ["--ancestry-path", `--grep=^${TRAILERS.tree}: ${tested}$`, "--all", `^${landed.commit}`, "--"];
  for (const last of await loggedCommits(later, call)) {
    const commits = last.tree === tested ? await landingUpTo(last, call) : [];
    if (commits.some(({ commit }) => commit === landed.commit)) return last;
  }
  return undefined;
}

/** The commits of the landing that `last` ends, newest first. One that `vouch land` did not write is alone. */
export async function landingUpTo(last: LoggedCommit, call: GitCall): Promise<LoggedCommit[]> {
  if (last.trailers.tested.join() !== last.tree) return [last];
  const line = await loggedCommits(
    ["--first-parent", `--max-count=${LIMITS.bisectedCommits}`, last.commit, "--"],
    call,
  );
  const end = line.findIndex((one) => !isPartOf(last.tree, one) || (one.trailers.tree.length > 0 && !hasOwnTree(one)));
  return end < 0 ? line : line.slice(0, Math.max(1, end));
}
