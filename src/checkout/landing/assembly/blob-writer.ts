import type { CodeLocation, FileChange } from "../../../core/measurement/kept-content.ts";
import { type GitCall, git } from "../../../system/git/git.ts";
import { BigFile } from "../../content/big-file.ts";
import { GitObjects } from "../../content/git-files.ts";
import { StoreFolder } from "../../content/store-folder.ts";
import type { Repository } from "../../repository/repository.ts";
import { blobId } from "../../snapshot/blob.ts";
import { FILE_MODES } from "../../snapshot/snapshot.ts";
import { committedId } from "../../task-commits/changes.ts";

/**
 * Returns the functions that copy kept files into the project's git, converted as `git add` would. Each gives the new
 * id, or undefined for a file that was not kept as it is.
 */
export function blobWriter(repository: Repository, call: GitCall) {
  const stored = new StoreFolder(repository, call.env).objects();

  async function write(bytes: Buffer, path: string, mode: string): Promise<string> {
    const conversion = mode === FILE_MODES.link ? "--no-filters" : `--path=${path}`;
    return (await git(["hash-object", "-w", "--stdin", conversion], { ...call, input: [bytes] })).toString().trimEnd();
  }

  /** The store lacks a file with a secret. Somebody may have committed it since, and then the project has it. */
  async function writeKept(id: string, path: string, mode: string, inGit = id): Promise<string | undefined> {
    const bytes = await stored.read(id).catch(() => undefined);
    if (bytes && blobId(bytes) === id) return write(bytes, path, mode);
    return (await new GitObjects(call).atHand([inGit])).has(inGit) ? inGit : undefined;
  }

  async function writeAfter(code: CodeLocation, change: FileChange, mode: string): Promise<string | undefined> {
    const omitted = code.omitted_files?.find(({ path }) => path === change.path);
    const big = omitted && new BigFile(code.worktree, omitted);
    if (big?.isOnDisk()) return write(await big.read(), change.path, mode);
    return writeKept(change.after as string, change.path, mode, committedId(change) as string);
  }

  return { writeKept, writeAfter };
}
