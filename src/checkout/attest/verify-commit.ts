// Checks that the proof in a commit's message fits that commit. Nobody has signed it.

import { VouchError } from "../../core/errors/errors.ts";
import type { GitCall } from "../../system/git/git.ts";
import { quoted } from "../../util/text/text.ts";
import { commitNamed } from "../blame/target.ts";
import { type LoggedCommit, loggedCommits, type Trailers } from "../task-commits/trailers.ts";
import { testedCommit } from "./landed-commit.ts";

export interface CommitProof {
  commit: string;
  /** What its message says. */
  trailers: Trailers;
  /** Whether it has the trailers of one landed task or branch. The fields below are false or null if not. */
  has_proof: boolean;
  /** Whether it still has the tree that it was landed with. */
  tree_fits: boolean;
  /** The commit that has the tree on which the checks ran: this one, or the last of the same landing. */
  tested_commit: string | null;
}

export async function requireCommit(name: string, call: GitCall, hint: string): Promise<LoggedCommit> {
  const commit = await commitNamed(name, call);
  const [logged] = commit ? await loggedCommits(["--no-walk", commit, "--"], call) : [];
  if (logged) return logged;
  throw new VouchError("not_found", `There is no commit ${quoted(name)} here.`, hint);
}

export async function proofOf(logged: LoggedCommit, call: GitCall): Promise<CommitProof> {
  const { commit, tree, trailers } = logged;
  const single = [[...trailers.task, ...trailers.branch], trailers.verdict, trailers.tree, trailers.tested];
  const has_proof = single.every((values) => values.length === 1);
  const tree_fits = has_proof && trailers.tree[0] === tree;
  const tested = tree_fits ? await testedCommit(logged, call) : undefined;
  return { commit, trailers, has_proof, tree_fits, tested_commit: tested?.commit ?? null };
}

export const isProved = ({ tested_commit, trailers }: CommitProof): boolean =>
  tested_commit !== null && trailers.verdict[0] === "verified" && trailers.checks.length > 0;
