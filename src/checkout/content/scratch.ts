import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { KeptContent } from "../../core/measurement/kept-content.ts";
import { mayHoldCredentials } from "../../core/secrets/credential-files.ts";
import { removeFolder } from "../../system/files/remove-folder.ts";
import { temporaryFolder } from "../../system/process/confinement.ts";
import { removeIfKilled } from "../../system/process/watchdog.ts";
import { unique } from "../../util/text/text.ts";
import { type Repository, repositoryAt } from "../repository/repository.ts";
import { hashFile, statFile } from "../snapshot/blob.ts";
import { bytePath, diskPath } from "../snapshot/byte-paths.ts";
import { FILE_MODES, idOf } from "../snapshot/snapshot.ts";
import { BigFile, permissionsOf } from "./big-file.ts";
import { type ContentFile, changedPaths, type FileTree } from "./content.ts";
import type { ContentStore } from "./content-store.ts";
import { isGone, type KeptFile } from "./kept-file.ts";

/** Makes an empty folder for a copy of the project, which is removed when `use` returns. */
export async function inScratchFolder<T>(
  original: Pick<Repository, "root">,
  use: (root: string) => Promise<T>,
): Promise<T> {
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
 * Checks kept content out in a temporary repository, which is removed when `use` returns. What the store lacks comes from
 * the checkout or the project's git, if those still have it. `use` is told which files are not as they were kept.
 */
export function inScratchCopy<T>(
  original: Repository,
  store: ContentStore,
  { commit, omitted_files = [] }: Pick<KeptContent, "commit" | "omitted_files">,
  use: (copy: Repository, inexact: string[]) => Promise<T>,
): Promise<T> {
  return inScratchFolder(original, async (root) => {
    const inexact = await store.checkOut(commit, root, (files) => fillIn(root, files));
    for (const file of omitted_files) {
      const big = new BigFile(original.root, file);
      if (big.isOnDisk()) big.copyTo(clearedPlace(root, file.path));
    }
    return use(repositoryAt(root) as Repository, inexact);
  });
}

/** Writes the files that git could not. Returns those of them that are not as they were kept. */
async function fillIn(root: string, files: ReadonlyMap<string, KeptFile>): Promise<string[]> {
  const isWritten = ([path, { id }]: [string, KeptFile]) => {
    const stats = statFile(root, bytePath(path));
    return stats !== undefined && idOf(hashFile(root, bytePath(path), stats) ?? "") === id;
  };
  const lacking = [...files].filter((file) => !isWritten(file));
  for (const [, file] of lacking) file.expectRead();
  // Links come last, so that nothing is written through one.
  for (const [path, file] of lacking.toSorted(([, a], [, b]) => Number(a.mode) - Number(b.mode))) {
    const [target, bytes] = [clearedPlace(root, path), await file.forRun()];
    if (bytes) write(target, file, bytes);
  }
  return lacking.filter((file) => !isWritten(file)).map(([path]) => path);
}

function write(target: string | Buffer, file: ContentFile, bytes: Buffer): void {
  // On Windows a link takes a privilege, so git too writes a file with its target by default.
  if (file.mode === FILE_MODES.link && process.platform !== "win32") symlinkSync(bytes, target);
  else writeFileSync(target, bytes, { mode: permissionsOf(file) });
}

/**
 * Turns a copy that holds `from` into one that holds `to`. Where the bytes of a file of `to` are gone, the copy's version
 * stays, so that no test fails only for the lack of it. So do the copy's credentials, which no commit has.
 */
export async function replaceContent({ root }: Repository, from: FileTree, to: FileTree): Promise<void> {
  const remoded = [...to].filter(([path, { mode }]) => from.get(path)?.mode !== mode).map(([path]) => path);
  const paths: string[] = [];
  for (const path of unique([...changedPaths(from, to), ...remoded])) {
    const file = to.get(path);
    const stays = file instanceof BigFile ? !file.isOnDisk() : file ? await isGone(file) : mayHoldCredentials(path);
    if (!stays) paths.push(path);
  }
  // Removals come first, since a file may replace a folder. Only paths of `from` are removed, so no link is followed.
  for (const path of paths.filter((path) => from.has(path))) rmSync(diskPath(root, bytePath(path)), { force: true });
  for (const path of paths) {
    const file = to.get(path);
    if (file instanceof BigFile) file.copyTo(clearedPlace(root, path));
    else if (file) write(clearedPlace(root, path), file, await file.read());
  }
}

/** Makes room for a file, and returns its path on disk. */
function clearedPlace(root: string, path: string): string | Buffer {
  const target = diskPath(root, bytePath(path));
  mkdirSync(diskPath(root, posix.dirname(bytePath(path))), { recursive: true });
  rmSync(target, { force: true, recursive: true });
  return target;
}
