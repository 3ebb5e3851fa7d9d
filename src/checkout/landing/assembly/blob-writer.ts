import type { CodeLocation, FileChange } from "../../../core/measurement/kept-content.ts";
import { type GitCall, git } from "../../../system/git/git.ts";
import { once } from "../../../util/lazy/lazy.ts";
import { BigFile } from "../../content/big-file.ts";
import { ContentStore } from "../../content/content-store.ts";
import { GitObjects } from "../../content/git-files.ts";
import { StoreFolder } from "../../content/store-folder.ts";
import type { Repository } from "../../repository/repository.ts";
import { FILE_MODES } from "../../snapshot/snapshot.ts";
import { committedId } from "../../task-commits/locate.ts";

/**
 * Returns the functions that copy a handoff's files into the project's git, converted as `git add` would. Each gives the
 * new id, or undefined for a file that was not kept as it is.
 */
export function blobWriter(repository: Repository, code: CodeLocation, call: GitCall) {
  const ids = code.changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const inProject = once(() =>
    new GitObjects(call).atHand(code.changes.flatMap((change) => committedId(change) ?? [])),
  );
  const withheld = once(() => new StoreFolder(repository, call.env).lacking(ids));
  const blobs = once(() => new ContentStore(repository, call.env).blobs(ids));

  async function write(bytes: Buffer, path: string, mode: string): Promise<string> {
    const conversion = mode === FILE_MODES.link ? "--no-filters" : `--path=${path}`;
    return (await git(["hash-object", "-w", "--stdin", conversion], { ...call, input: [bytes] })).toString().trimEnd();
  }

  async function writeKept(id: string, path: string, mode: string): Promise<string | undefined> {
    if ((await withheld()).has(id)) return undefined;
    const { state, bytes } = await (await blobs()).find(id, path);
    return state === "exact" ? write(bytes, path, mode) : undefined;
  }

  async function writeAfter(change: FileChange, mode: string): Promise<string | undefined> {
    const id = committedId(change) as string;
    if ((await inProject()).has(id)) return id;
    const omitted = code.omitted_files?.find(({ path }) => path === change.path);
    if (!omitted) return writeKept(change.after as string, change.path, mode);
    const big = new BigFile(code.worktree, omitted);
    return big.isOnDisk() ? write(await big.read(), change.path, mode) : undefined;
  }

  return { writeKept, writeAfter };
}
