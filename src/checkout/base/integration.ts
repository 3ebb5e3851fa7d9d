// Finds the branch that work is merged into, and the newest commit that some work shares with it.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Integration } from "../../core/measurement/kept-content.ts";
import { askGit, type GitCall, gitLines, headCommit } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";

const USUAL_NAMES = ["main", "master", "trunk", "develop"];

/** Any other remote may be a contributor's fork, whose branches nobody here has accepted. */
const OWN_REMOTES = ["origin", "upstream"];

export interface Branch {
  /** As in `refs/heads/main`. */
  ref: string;
  /** Null for a local branch. */
  remote: string | null;
  name: string;
  commit: string;
  isCheckedOut: boolean;
}

/** The local branches and those of the project's own remotes. */
export class Branches {
  readonly all: Branch[];
  /** The names that the integration branch may have, the likeliest first. */
  readonly #candidates: string[];

  private constructor(rows: string[][], checkouts: readonly string[] = []) {
    const parsed = rows.map(([ref = "", commit = "", mark, target = "", follows = ""]) => {
      const [, remote = null, name = ""] = /^refs\/(?:heads|remotes\/([^/]+))\/(.+)$/s.exec(ref) ?? [];
      return { ref, remote, name, commit, isCheckedOut: mark === "*", target, follows };
    });
    const remotes = unique(parsed.flatMap(({ remote }) => remote ?? []));
    const followed = parsed.flatMap(({ name, follows }) => (USUAL_NAMES.includes(name) && follows) || []);
    const own = remotes.length === 1 ? remotes : [...followed, ...OWN_REMOTES];
    const known = parsed.filter(({ remote }) => remote === null || own.includes(remote));
    this.all = known.filter(({ target }) => target === "");
    const defaults = (isCheckout: boolean) =>
      known.flatMap(({ remote, target }) => (remote && checkouts.includes(remote) === isCheckout && target) || []);
    this.#candidates = [...defaults(false), ...USUAL_NAMES, ...defaults(true)];
  }

  static async of(call: GitCall): Promise<Branches> {
    const format = "%(refname)%09%(objectname)%09%(HEAD)%09%(symref:lstrip=3)%09%(upstream:remotename)";
    const listing = await askGit(["for-each-ref", `--format=${format}`, "refs/heads", "refs/remotes"], call);
    const rows = listing ? listing.split("\n").map((line) => line.split("\t")) : [];
    const branches = new Branches(rows);
    const { integration } = branches;
    if (integration === undefined || USUAL_NAMES.includes(integration)) return branches;
    return new Branches(rows, await remoteCheckouts(call));
  }

  /** The remote's default branch, or else the first of the usual names that exists. */
  get integration(): string | undefined {
    return this.#candidates.find((name) => this.named(name).length > 0);
  }

  named(name: string): Branch[] {
    return this.all.filter((branch) => branch.name === name);
  }

  /**
   * The copies of the integration branch, here and on remotes, against which the branch `ref` is judged. No branch is
   * its own base while there is another copy, so commits on it that were never pushed count as a change.
   */
  basesFor(ref: string | undefined): Branch[] {
    const copies = this.named(this.integration ?? "");
    const others = copies.filter((copy) => copy.ref !== ref);
    return others.length > 0 ? others : copies;
  }

  get checkedOut(): Branch | undefined {
    return this.all.find(({ isCheckedOut }) => isCheckedOut);
  }
}

/** The remotes that are checkouts on this machine. The "default" of one is only the branch that it happened to be on. */
async function remoteCheckouts(call: GitCall): Promise<string[]> {
  const urls = (await askGit(["config", "--get-regexp", String.raw`^remote\..*\.url$`], call)) ?? "";
  return [...urls.matchAll(/^remote\.(\S+)\.url (?:file:\/\/)?(.+?)(?:\/\.git)?\/?$/gm)]
    .filter(([, , folder = ""]) => existsSync(resolve(call.cwd, folder, ".git")))
    .map(([, remote = ""]) => remote);
}

/** The newest commit that `head` shares with any of the others. */
export async function mergeBase(
  head: string,
  others: readonly Pick<Branch, "commit">[],
  call: GitCall,
): Promise<string | null> {
  return others.length > 0 ? askGit(["merge-base", head, ...others.map(({ commit }) => commit)], call) : null;
}

/** The same for the working tree, in which a merge that is not yet committed counts too. */
export async function mergeBaseOfCheckout(
  others: readonly Pick<Branch, "commit">[],
  call: GitCall,
): Promise<string | null> {
  const [own, merged] = await Promise.all([mergeBase("HEAD", others, call), mergeBase("MERGE_HEAD", others, call)]);
  return merged && (own === null || (await isAncestor(own, merged, call))) ? merged : own;
}

/**
 * The working tree's merge base. Where it has none, all that is committed counts as accepted. An agent's `own` commits
 * at the tip of that never do, or it could accept its change by committing or pushing it.
 */
export async function baseOfCheckout(call: GitCall, own: readonly string[] = []): Promise<string | null> {
  const branches = await Branches.of(call);
  const base =
    (await mergeBaseOfCheckout(branches.basesFor(branches.checkedOut?.ref), call)) ?? (await headCommit(call));
  if (base === null || !own.includes(base)) return base;
  const line = await gitLines(["rev-list", "--first-parent", `--max-count=${own.length + 1}`, base, "--"], call);
  return line.find((commit) => !own.includes(commit)) ?? line.at(-1) ?? base;
}

/** Whether the integration branch was at this commit once, and has been amended or rebased since. */
export async function wasRewritten(commit: string, call: GitCall): Promise<boolean> {
  const branches = await Branches.of(call);
  const local = branches.named(branches.integration ?? "").find(({ remote }) => remote === null);
  if (!local || (await isAncestor(commit, local.commit, call))) return false;
  return (await gitLines(["rev-list", "--walk-reflogs", local.ref, "--"], call)).includes(commit);
}

export async function isAncestor(commit: string, of: string, call: GitCall): Promise<boolean> {
  return (await askGit(["merge-base", "--is-ancestor", commit, of], call)) !== null;
}

/** Where the checkout stands on the integration branch. */
export async function findIntegration(call: GitCall): Promise<Integration | null> {
  const branches = await Branches.of(call);
  const base = await mergeBase("HEAD", branches.basesFor(branches.checkedOut?.ref), call);
  return base && branches.integration ? { branch: branches.integration, base } : null;
}
