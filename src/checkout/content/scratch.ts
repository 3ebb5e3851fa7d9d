import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { KeptContent } from "../../core/measurement/kept-content.ts";
import { removeFolder } from "../../system/files/remove-folder.ts";
import { temporaryFolder } from "../../system/process/confinement.ts";
import { removeIfKilled } from "../../system/process/watchdog.ts";
import { unique } from "../../util/text/text.ts";
import { type Repository, repositoryAt } from "../repository/repository.ts";
import { bytePath, diskPath } from "../snapshot/byte-paths.ts";
import { FILE_MODES } from "../snapshot/snapshot.ts";
import { BigFile, permissionsOf } from "./big-file.ts";
import { type ContentFile, changedPaths, type FileTree } from "./content.ts";
import type { ContentStore } from "./content-store.ts";

/** Makes an empty folder for a copy of the project, which is removed when `use` returns. */
export async function inScratchFolder<T>(original: Repository, use: (root: string) => Promise<T>): Promise<T> {
  const folder = realpathSync.native(mkdtempSync(join(temporaryFolder(), "vouch-")));
  const callOff = removeIfKilled(folder);
  try {
    // Some tools name a project after its folder.
    const root = join(folder, basename(original.root));
    mkdirSync(root);
    return await use(root);
  } finally {
    removeFolder(folder);
    callOff();
  }
}

/**
 * Checks kept content out in a temporary repository, which is removed when `use` returns. The files that were too big to
 * keep are copied from the checkout, if it still has them.
 */
export function inScratchCopy<T>(
  original: Repository,
  store: ContentStore,
  { commit, omitted_files = [] }: Pick<KeptContent, "commit" | "omitted_files">,
  use: (copy: Repository) => Promise<T>,
): Promise<T> {
  return inScratchFolder(original, async (root) => {
    await store.checkOut(commit, root);
    for (const file of omitted_files) {
      const big = new BigFile(original.root, file);
      if (big.isOnDisk()) big.copyTo(clearedPlace(root, file.path));
    }
    return use(repositoryAt(root) as Repository);
  });
}

/**
 * Turns a copy that holds `from` into one that holds `to`. Where a file of `to` was too big to keep and is gone, the copy's
 * version stays, so that no test fails only for the lack of it.
 */
export async function replaceContent({ root }: Repository, from: FileTree, to: FileTree): Promise<void> {
  const remoded = [...to].filter(([path, { mode }]) => from.get(path)?.mode !== mode).map(([path]) => path);
  const isLost = (file: ContentFile | undefined) => file instanceof BigFile && !file.isOnDisk();
  const paths = unique([...changedPaths(from, to), ...remoded]).filter((path) => !isLost(to.get(path)));
  // Removals come first, since a file may replace a folder. Only paths of `from` are removed, so no link is followed.
  for (const path of paths.filter((path) => from.has(path))) rmSync(diskPath(root, bytePath(path)), { force: true });
  for (const path of paths) {
    const file = to.get(path);
    if (!file) continue;
    const target = clearedPlace(root, path);
    if (file instanceof BigFile) file.copyTo(target);
    else if (file.mode === FILE_MODES.link) symlinkSync(await file.read(), target);
    else writeFileSync(target, await file.read(), { mode: permissionsOf(file) });
  }
}

/** Makes room for a file, and returns its path on disk. */
function clearedPlace(root: string, path: string): string | Buffer {
  const target = diskPath(root, bytePath(path));
  mkdirSync(diskPath(root, posix.dirname(bytePath(path))), { recursive: true });
  rmSync(target, { force: true, recursive: true });
  return target;
}
