// Merges and builds trees in git's object store. No file, index or ref of the project is touched.

import { join } from "node:path";
import { VouchError } from "../../../core/errors/errors.ts";
import { type GitCall, git, gitFailure, spawnGit } from "../../../system/git/git.ts";
import type { ContentFile } from "../../content/content.ts";
import { inScratchFolder } from "../../content/scratch.ts";
import type { Repository } from "../../repository/repository.ts";
import { bytePath, displayPath } from "../../snapshot/byte-paths.ts";

export interface Merged {
  /** It has conflict markers where there are conflicts. */
  tree: string;
  conflict: { paths: string[]; messages: string[]; ours: string; theirs: string } | null;
}

/** The edits that turn one tree into another. */
export interface Patch {
  from: string;
  to: string;
}

/** It is undefined where there is no file. */
export type FileEntry = Pick<ContentFile, "id" | "mode"> | undefined;

export type FileEntries = ReadonlyMap<string, FileEntry>;

const USAGE_ERROR = 129;

const word = async (output: Promise<Buffer>) => (await output).toString().trimEnd();

export const treeOf = (commit: string, call: GitCall): Promise<string> =>
  word(git(["rev-parse", "--verify", `${commit}^{tree}`], call));

/** A commit that no ref will ever name. It needs no identity of the user's. */
export function scratchCommit(tree: string, parents: readonly string[], call: GitCall): Promise<string> {
  const identity = ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Vouch"],
    [`GIT_${role}_EMAIL`, "vouch@invalid"],
  ]);
  const args = ["commit-tree", "--no-gpg-sign", "-m", "Trial", ...parents.flatMap((parent) => ["-p", parent]), tree];
  return word(git(args, { ...call, env: { ...call.env, ...Object.fromEntries(identity) } }));
}

export async function merge(ours: string, theirs: string, call: GitCall): Promise<Merged> {
  const exit = await spawnGit(["merge-tree", "--write-tree", "-z", "--name-only", ours, theirs], call);
  if (exit.status === USAGE_ERROR)
    throw new VouchError("unsupported_runtime", "Landing needs git 2.38 or later.", "Upgrade git.");
  const [files = "", ...notes] = exit.stdout.toString("latin1").split("\0\0");
  const [tree = "", ...paths] = files.split("\0").map(displayPath);
  if (exit.status === 0) return { tree, conflict: null };
  if (exit.status !== 1 || tree === "") throw await gitFailure(exit, call);
  const messages = notes
    .flatMap((note) => note.split("\0"))
    .filter((note) => /^CONFLICT .*\n$/s.test(note))
    .map((note) => displayPath(note.trimEnd()));
  return { tree, conflict: { paths: paths.filter(Boolean), messages, ours, theirs } };
}

/** Applies a patch to a tree, as a cherry-pick does. Git before 2.40 takes no merge base, so both sides get it as a parent. */
export async function pick({ from, to }: Patch, onto: string, call: GitCall): Promise<Merged> {
  if (from === onto) return { tree: to, conflict: null };
  const base = await scratchCommit(from, [], call);
  const [ours, theirs] = await Promise.all([scratchCommit(onto, [base], call), scratchCommit(to, [base], call)]);
  return merge(ours, theirs, call);
}

/** The input of `git update-index -z --index-info`. `like` is any id of the repository, whose length a removal needs. */
export function indexInfo(files: FileEntries, like: string): Buffer[] {
  const removed = { mode: "0", id: "0".repeat(like.length) };
  const records = [...files]
    .map(([path, file = removed]) => `${file.mode} ${file.id}\t${bytePath(path)}\0`)
    // A file may take the place of a folder, so removals come first.
    .sort();
  return [Buffer.from(records.join(""), "latin1")];
}

/** The tree of a commit, with some files replaced. */
export function withFiles(repository: Repository, commit: string, files: FileEntries, call: GitCall): Promise<string> {
  return inScratchFolder(repository, async (folder) => {
    const plain = ["core.splitIndex=false", "core.sparseCheckout=false"].flatMap((setting) => ["-c", setting]);
    const inIndex = (args: string[], input: Buffer[] = []) =>
      git([...plain, ...args], { ...call, indexFile: join(folder, "index"), input });
    await inIndex(["read-tree", commit]);
    await inIndex(["update-index", "--add", "--replace", "-z", "--index-info"], indexInfo(files, commit));
    return word(inIndex(["write-tree"]));
  });
}
