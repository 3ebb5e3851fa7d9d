// Finds the commit that is judged and its base, or the command that would bring them into this clone.

import { VouchError } from "../../core/errors/errors.ts";
import { askGit, type GitCall, gitLines } from "../../system/git/git.ts";
import { didYouMean, quoted, shellWord } from "../../util/text/text.ts";
import { Branches, mergeBase } from "../base/integration.ts";

export interface Revisions {
  head: string;
  /** The merge base. */
  base: string;
  baseName: string;
}

interface Revision {
  commit: string;
  /** Its full name, if it is a branch. */
  ref: string | undefined;
}

export async function revisionNamed(name: string, call: GitCall): Promise<Revision | null> {
  const verify = (...args: string[]) => askGit(["rev-parse", "--verify", "--quiet", ...args], call);
  const [commit, ref] = await Promise.all([
    verify("--end-of-options", `${name}^{commit}`),
    verify("--symbolic-full-name", "--end-of-options", name),
  ]);
  return commit && !commit.startsWith("^") ? { commit, ref: ref || undefined } : null;
}

/** Without `ref`, the head is the commit that is checked out. */
export async function findRevisions(
  { ref, base }: { ref?: string | undefined; base?: string | undefined },
  call: GitCall,
): Promise<Revisions> {
  const [branches, named, against] = await Promise.all([
    Branches.of(call),
    revisionNamed(ref ?? "HEAD", call),
    base === undefined ? null : revisionNamed(base, call),
  ]);
  const head = named ?? (await onOneRemote(ref, branches, call));
  const tips =
    base === undefined ? branches.basesFor(head.ref) : [against ?? (await onOneRemote(base, branches, call))];
  const baseName = base ?? branches.integration;
  if (baseName === undefined) {
    // A project with one branch and no remote has accepted all that it has committed.
    const hasOneBranch = branches.all.length <= 1 && (await remotesOf(call)).length === 0;
    if (hasOneBranch && ref === undefined) return { head: head.commit, base: head.commit, baseName: "HEAD" };
    throw await noIntegration(call);
  }
  const shared = await mergeBase(head.commit, tips, call);
  if (!shared) throw await noMergeBase(ref ?? "HEAD", baseName, call);
  const own = base === undefined && head.ref === `refs/heads/${baseName}` && branches.basesFor(head.ref)[0]?.remote;
  return { head: head.commit, base: shared, baseName: own ? `${own}/${baseName}` : baseName };
}

const remotesOf = async (call: GitCall) =>
  (await gitLines(["remote"], call)).sort((a, b) => Number(b === "origin") - Number(a === "origin"));

const isShallow = async (call: GitCall) => (await askGit(["rev-parse", "--is-shallow-repository"], call)) === "true";

/** As `git checkout` does, this takes a name for the branch of the one remote that has it. */
async function onOneRemote(name: string | undefined, branches: Branches, call: GitCall): Promise<Revision> {
  if (name === undefined)
    throw new VouchError(
      "not_found",
      "This branch has no commit yet, so there is no base.",
      "Make one with: git commit",
    );
  const [only, ...others] = branches.named(name);
  if (only && others.length === 0) return only;
  const remotes = await remotesOf(call);
  const remote = remotes.find((one) => name.startsWith(`${one}/`)) ?? remotes[0];
  const branch = remote && name.startsWith(`${remote}/`) ? name.slice(remote.length + 1) : name;
  const depth = (await isShallow(call)) ? " --unshallow" : "";
  const fetch =
    remote && `git fetch${depth} ${shellWord(remote)} ${shellWord(`${branch}:refs/remotes/${remote}/${branch}`)}`;
  const advice = fetch ? `If it is on ${remote}, get it with: ${fetch}` : "List the branches with: git branch";
  const known = branches.all.map((one) => (one.remote ? `${one.remote}/${one.name}` : one.name));
  throw new VouchError(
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
