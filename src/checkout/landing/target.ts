// The branch that work lands on, here and on its remote.

import { VouchError } from "../../core/errors/errors.ts";
import { askGit, type GitCall, git, gitFailure, gitLines, spawnGit } from "../../system/git/git.ts";
import { didYouMean, quoted, shellWord, unique } from "../../util/text/text.ts";
import { type Branches, isAncestor } from "../base/integration.ts";

export interface Target {
  branch: string;
  /** Where the branch is here, and where it is known to be on the remote. */
  local: string | null;
  remote: { name: string; commit: string | null } | null;
  /** What to land on: the remote's commit if the local branch is only behind it. */
  tip: string;
}

const NO_SUCH_REF = 2;

const commitAt = (ref: string, call: GitCall) => askGit(["rev-parse", "--quiet", "--verify", `${ref}^{commit}`], call);

export function branchToLandOn(branches: Branches, onto: string | undefined): string {
  const branch = onto ?? branches.integration;
  if (branch !== undefined && branches.named(branch).length > 0) return branch;
  const copy = branches.all.find(({ remote, name }) => `${remote}/${name}` === onto);
  const hint = copy
    ? `Leave the remote out: vouch land --onto ${shellWord(copy.name)} --push`
    : didYouMean(onto ?? "", unique(branches.all.map(({ name }) => name)), "Name one: vouch land --onto BRANCH");
  const message = onto === undefined ? "There is no branch to land on." : `There is no branch ${quoted(onto)}.`;
  throw new VouchError("not_found", message, hint);
}

async function remoteOf(branch: string, call: GitCall): Promise<string | undefined> {
  const [followed, remotes] = await Promise.all([
    askGit(["config", `branch.${branch}.remote`], call),
    gitLines(["remote"], call),
  ]);
  return (
    [followed, "origin"].flatMap((name) => remotes.filter((remote) => remote === name))[0] ??
    (remotes.length === 1 ? remotes[0] : undefined)
  );
}

/** With `pushes`, it asks the remote where the branch is now. */
export async function findTarget(branch: string, pushes: boolean, call: GitCall): Promise<Target> {
  const name = await remoteOf(branch, call);
  if (pushes && name === undefined)
    throw new VouchError(
      "not_found",
      `${branch} has no remote to push to.`,
      "Leave out --push, or add one: git remote add origin URL",
    );
  const [local, known] = await Promise.all([
    commitAt(`refs/heads/${branch}`, call),
    name === undefined
      ? null
      : pushes
        ? fetchBranch(name, branch, call)
        : commitAt(`refs/remotes/${name}/${branch}`, call),
  ]);
  const remote = name === undefined ? null : { name, commit: known };
  const tip = local === null || (known !== null && (await isAncestor(local, known, call))) ? known : local;
  if (tip === null)
    throw new VouchError(
      "not_found",
      `There is no local branch ${branch}.`,
      `Make it: git branch ${shellWord(branch)} REMOTE/BRANCH`,
    );
  if (pushes && known !== null && !(await isAncestor(known, tip, call))) {
    const message = `${branch} and ${name}/${branch} each have commits that the other lacks.`;
    throw new VouchError("conflict", message, `Bring them together with \`git pull\` on ${branch}, and land again.`);
  }
  return { branch, local, remote, tip };
}

/** Returns null if the remote lacks the branch. */
export async function fetchBranch(remote: string, branch: string, call: GitCall): Promise<string | null> {
  const [theirs, copy] = [`refs/heads/${branch}`, `refs/remotes/${remote}/${branch}`];
  const listed = await spawnGit(["ls-remote", "--exit-code", "--", remote, theirs], call);
  if (listed.status === NO_SUCH_REF) return null;
  if (listed.status !== 0) throw await gitFailure(listed, call);
  await git(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", remote, `+${theirs}:${copy}`], call);
  return commitAt(copy, call);
}

/**
 * Pushes without force. `declined` is the remote's own refusal, as of a protected branch, and `moved` means that the
 * branch is no longer at `expected`.
 */
export async function push(
  { remote, branch, commit, expected }: Record<"remote" | "branch" | "commit", string> & { expected: string | null },
  call: GitCall,
): Promise<"pushed" | "moved" | "declined"> {
  const exit = await spawnGit(
    ["push", "--porcelain", "--no-follow-tags", "--", remote, `${commit}:refs/heads/${branch}`],
    call,
  );
  if (exit.status === 0) return "pushed";
  const now = await fetchBranch(remote, branch, call);
  // The push may have arrived although its answer did not.
  if (now === commit) return "pushed";
  if (now !== expected) return "moved";
  if (/^!\t.*\t\[remote rejected\]/m.test(`${exit.stdout}`)) return "declined";
  throw await gitFailure(exit, call);
}
