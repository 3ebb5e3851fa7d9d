// Makes the files of a commit comparable with those of a checkout, so that only what somebody changed differs.

import { dirname, join } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import { askGit, git } from "../../system/git/git.ts";
import { type ContentFile, type FileTree, fileFromBytes } from "../content/content.ts";
import { GitFile, GitObjects, SUBMODULE_MODE } from "../content/git-files.ts";
import { repositoryAt } from "../repository/repository.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import { type SameContent, withLineFeeds } from "./same-content.ts";

/** Lists a commit's files as a snapshot would: with those of the submodules that are checked out, and no others. */
export async function filesOfCommit(commit: string, objects: GitObjects): Promise<Map<string, GitFile> | null> {
  const files = await objects.tree(commit);
  for (const [path, { id }] of [...(files ?? [])].filter(([, { mode }]) => mode === SUBMODULE_MODE)) {
    files?.delete(path);
    const cwd = join(objects.call.cwd, path);
    const inner = repositoryAt(cwd) && (await filesOfCommit(id, new GitObjects({ ...objects.call, cwd })));
    for (const [name, file] of inner ?? []) files?.set(`${path}/${name}`, file);
  }
  return files;
}

export interface CheckedOut {
  content: FileTree;
  /** The files that a sparse checkout leaves out and that differ from the commit's, as git's index has them. */
  changedUnseen: FileTree;
  isSparse: boolean;
}

/** Gives each file that comes from git the form that it has in the checkout `disk`, or would have there. */
export async function asCheckedOut(
  stored: FileTree,
  disk: FileTree,
  { objects, same }: { objects: GitObjects; same: SameContent },
): Promise<CheckedOut> {
  const content = new Map(stored);
  const [differing, absent]: [string[], string[]] = [[], []];
  for (const [path, file] of stored) {
    const here = disk.get(path);
    if (here?.id === file.id && here.mode === file.mode) content.set(path, here);
    else if (file instanceof GitFile) (here ? differing : absent).push(path);
  }
  const areSame = await same.among(differing.map((path) => [path, stored.get(path), disk.get(path)]));
  for (const [index, path] of differing.entries()) {
    const [file, here] = [stored.get(path), disk.get(path)] as [ContentFile, ContentFile];
    if (!areSame[index]) file.expectRead?.();
    else content.set(path, here.mode === file.mode ? here : { ...here, mode: file.mode });
  }
  for (const path of differing.filter((_, index) => !areSame[index]))
    content.set(path, await withLineEndsOf(disk.get(path) as ContentFile, stored.get(path) as ContentFile));

  const unseen = absent.length > 0 ? await outsideSparseCheckout(disk, objects) : new Map<string, GitFile>();
  const changedUnseen = new Map<string, ContentFile>();
  for (const path of absent) {
    const indexed = unseen.get(path);
    if (indexed?.id === stored.get(path)?.id) content.delete(path);
    else if (indexed) changedUnseen.set(path, indexed);
  }
  return { content, changedUnseen, isSparse: unseen.size > 0 };
}

/** Git may convert line ends when it checks a file out, and that must not count as a change. */
async function withLineEndsOf(here: ContentFile, file: ContentFile): Promise<ContentFile> {
  if ((await here.size()) > LIMITS.comparedFileBytes) return file;
  const bytes = await here.read();
  if (!bytes.includes("\r\n") || bytes.includes(0) || (await file.size()) > LIMITS.comparedFileBytes) return file;
  return fileFromBytes(Buffer.from(withLineFeeds(await file.read()).replaceAll("\n", "\r\n"), "latin1"), file.mode);
}

/** Only whole folders count, so that no single test can be made to vanish in this way. */
async function outsideSparseCheckout(disk: FileTree, objects: GitObjects): Promise<Map<string, GitFile>> {
  const files = new Map<string, GitFile>();
  if ((await askGit(["config", "--bool", "core.sparseCheckout"], objects.call)) !== "true") return files;
  const folders = new Set([...disk.keys()].map(dirname));
  const index = (await git(["ls-files", "-z", "-t", "--stage"], objects.call)).toString("latin1");
  for (const [, mode = "", id = "", name = ""] of index.matchAll(/(?<=^|\0)S (\d+) (\w+) 0\t([^\0]+)/g)) {
    const path = displayPath(name);
    if (!folders.has(dirname(path))) files.set(path, new GitFile(mode, id, objects));
  }
  return files;
}
