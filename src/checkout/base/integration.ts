// Finds the branch that work is merged into, and the newest commit that some work shares with it.

import type { Integration } from "../../core/measurement/kept-content.ts";
import { askGit, type GitCall } from "../../system/git/git.ts";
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

  private constructor(rows: string[][]) {
    const parsed = rows.map(([ref = "", commit = "", mark, target = "", follows = ""]) => {
      const [, remote = null, name = ""] = /^refs\/(?:heads|remotes\/([^/]+))\/(.+)$/s.exec(ref) ?? [];
      return { ref, remote, name, commit, isCheckedOut: mark === "*", target, follows };
    });
    const remotes = unique(parsed.flatMap(({ remote }) => remote ?? []));
    const followed = parsed.flatMap(({ name, follows }) => (USUAL_NAMES.includes(name) && follows) || []);
    const own = remotes.length === 1 ? remotes : [...followed, ...OWN_REMOTES];
    const known = parsed.filter(({ remote }) => remote === null || own.includes(remote));
    this.all = known.filter(({ target }) => target === "");
    this.#candidates = [...known.flatMap(({ remote, target }) => (remote && target) || []), ...USUAL_NAMES];
  }

  static async of(call: GitCall): Promise<Branches> {
    const format = "%(refname)%09%(objectname)%09%(HEAD)%09%(symref:lstrip=3)%09%(upstream:remotename)";
    const listing = await askGit(["for-each-ref", `--format=${format}`, "refs/heads", "refs/remotes"], call);
    return new Branches(listing ? listing.split("\n").map((line) => line.split("\t")) : []);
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

/** The newest commit that `head` shares with any of the others. */
export async function mergeBase(
  head: string,
  others: readonly Pick<Branch, "commit">[],
  call: GitCall,
): Promise<string | null> {
  return others.length > 0 ? askGit(["merge-base", head, ...others.map(({ commit }) => commit)], call) : null;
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
