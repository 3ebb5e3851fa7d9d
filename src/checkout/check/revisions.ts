// Finds the commit that is judged and its base, or the command that would bring them into this clone.

import { VouchError } from "../../core/errors/errors.ts";
import { askGit, type GitCall, gitLines } from "../../system/git/git.ts";
import { didYouMean, quoted, shellWord } from "../../util/text/text.ts";
import { Branches, mergeBase, mergeBaseOfCheckout } from "../base/integration.ts";
import { isObjectId } from "../content/git-files.ts";

export interface Revisions {
  head: string;
  /** A name for the head that no task has. */
  headRef: string;
  /** The merge base. */
  base: string;
  baseName: string;
  /** Where the base has commits that are only in this clone: the newest that a remote has, and the branch there. */
  pushed?: { commit: string; name: string };
}

interface Revision {
  commit: string;
  /** Its full name, if it is a branch. */
  ref: string | undefined;
}

async function asGitReads(name: string, call: GitCall): Promise<Revision | null> {
  const verify = (...args: string[]) => askGit(["rev-parse", "--verify", "--quiet", ...args], call);
  const [commit, ref] = await Promise.all([
    verify("--end-of-options", `${name}^{commit}`),
    verify("--symbolic-full-name", "--end-of-options", name),
  ]);
  return commit && !commit.startsWith("^") ? { commit, ref: ref || undefined } : null;
}

/**
 * As `git checkout` does, this takes a name for the branch of the one remote that has it. Unlike git, it prefers a branch
 * to a tag, since fetching from a fork brings that fork's tags along.
 */
export async function revisionNamed(name: string, branches: Branches, call: GitCall): Promise<Revision | null> {
  const copies = isObjectId(name) ? [] : branches.named(name);
  const branch = copies.length === 1 ? copies[0] : copies.find(({ remote }) => remote === null);
  if (branch && name !== "HEAD") return branch;
  const read = await asGitReads(name, call);
  const mayBeTag = read && name.includes("/") && !read.ref?.startsWith("refs/remotes/");
  return (mayBeTag && (await asGitReads(`refs/remotes/${name}`, call))) || read;
}

/** Without `ref`, the head is the commit that is checked out. */
export async function findRevisions(
  { ref, base }: { ref?: string | undefined; base?: string | undefined },
  call: GitCall,
): Promise<Revisions> {
  const branches = await Branches.of(call);
  const required = async (name: string | undefined) =>
    (await revisionNamed(name ?? "HEAD", branches, call)) ?? Promise.reject(await notHere(name, branches, call));
  const head = (ref === undefined && branches.checkedOut) || (await required(ref));
  const judged = { head: head.commit, headRef: head.ref ?? head.commit };
  const baseName = base ?? branches.integration;
  if (baseName === undefined) {
    // A project with one branch and no remote has accepted all that it has committed.
    const hasOneBranch = branches.all.length <= 1 && (await remotesOf(call)).length === 0;
    if (hasOneBranch && ref === undefined) return { ...judged, base: head.commit, baseName: "HEAD" };
    throw await noIntegration(call);
  }

  const sharedWith = (tips: readonly Revision[]) =>
    ref === undefined ? mergeBaseOfCheckout(tips, call) : mergeBase(head.commit, tips, call);
  const copies = base === undefined ? branches.basesFor(head.ref) : isObjectId(base) ? [] : branches.named(base);
  const shared = await sharedWith(copies.length > 0 ? copies : [await required(base)]);
  if (!shared) throw await noMergeBase(ref ?? "HEAD", baseName, call);
  const remotes = base === undefined ? copies.filter(({ remote }) => remote !== null) : [];
  if (!remotes[0]) return { ...judged, base: shared, baseName };

  const name = `${remotes[0].remote}/${baseName}`;
  if (remotes.length === copies.length)
    return { ...judged, base: shared, baseName: head.ref === `refs/heads/${baseName}` ? name : baseName };
  const isPushed = copies.every((copy) => remotes.some(({ commit }) => commit === copy.commit));
  const commit = isPushed ? shared : ((await sharedWith(remotes)) ?? shared);
  if (commit === shared) return { ...judged, base: shared, baseName };
  // A commit that was never pushed is not its own base, by whichever name it is asked for.
  if (ref !== undefined && shared === head.commit) return { ...judged, base: commit, baseName: name };
  return { ...judged, base: shared, baseName, pushed: { commit, name } };
}

const remotesOf = async (call: GitCall) =>
  (await gitLines(["remote"], call)).sort((a, b) => Number(b === "origin") - Number(a === "origin"));

export const isShallow = async (call: GitCall): Promise<boolean> =>
  (await askGit(["rev-parse", "--is-shallow-repository"], call)) === "true";

async function notHere(name: string | undefined, branches: Branches, call: GitCall): Promise<VouchError> {
  if (name === undefined)
    return new VouchError(
      "not_found",
      "This branch has no commit yet, so there is no base.",
      "Make one with: git commit",
    );
  const copies = branches.named(name).map(({ remote }) => `${remote}/${name}`);
  if (copies.length > 1)
    return new VouchError("not_found", `More than one remote has ${quoted(name)}.`, `Name one: ${copies.join(" or ")}`);
  const remotes = await remotesOf(call);
  const remote = remotes.find((one) => name.startsWith(`${one}/`)) ?? remotes[0];
  const branch = remote && name.startsWith(`${remote}/`) ? name.slice(remote.length + 1) : name;
  const depth = (await isShallow(call)) ? " --unshallow" : "";
  const fetch =
    remote && `git fetch${depth} ${shellWord(remote)} ${shellWord(`${branch}:refs/remotes/${remote}/${branch}`)}`;
  const advice = fetch ? `If it is on ${remote}, get it with: ${fetch}` : "List the branches with: git branch";
  const known = branches.all.map((one) => (one.remote ? `${one.remote}/${one.name}` : one.name));
  return new VouchError(
    "not_found",
    `There is no branch or commit ${quoted(name)} here.`,
    didYouMean(name, known, advice),
  );
}

async function noIntegration(call: GitCall): Promise<VouchError> {
  const message = "There is no branch to compare with: no remote's default, and no main, master, trunk or develop.";
  const [remote] = (await remotesOf(call)).map(shellWord);
  if (remote === undefined) return new VouchError("not_found", message, "Name it: vouch check --base BRANCH");
  const fetch = `git fetch${(await isShallow(call)) ? " --unshallow" : ""} ${remote} '+refs/heads/*:refs/remotes/${remote}/*'`;
  return new VouchError("not_found", message, `Get it with: ${fetch} && git remote set-head ${remote} --auto`);
}

async function noMergeBase(head: string, base: string, call: GitCall): Promise<VouchError> {
  return (await isShallow(call))
    ? new VouchError(
        "not_found",
        `This clone is shallow, and lacks the commit where ${head} left ${base}.`,
        "Get the history with: git fetch --unshallow",
      )
    : new VouchError("not_found", `${head} shares no history with ${base}.`, "Name another: vouch check --base BRANCH");
}
