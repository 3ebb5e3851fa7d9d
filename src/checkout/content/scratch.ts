import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { removeIfKilled } from "../../system/process/watchdog.ts";
import { unique } from "../../util/text/text.ts";
import { type Repository, repositoryAt } from "../repository/repository.ts";
import { FILE_MODES } from "../snapshot/snapshot.ts";
import { changedPaths, type FileTree } from "./content.ts";
import type { ContentStore } from "./content-store.ts";

/** Makes an empty folder for a copy of the project, which is removed when `use` returns. */
export async function inScratchFolder<T>(original: Repository, use: (root: string) => Promise<T>): Promise<T> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "vouch-")));
  const callOff = removeIfKilled(folder);
  try {
    // Some tools name a project after its folder.
    const root = join(folder, basename(original.root));
    mkdirSync(root);
    return await use(root);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    callOff();
  }
}

/** Checks a stored commit out in a temporary repository, which is removed when `use` returns. */
export function inScratchCopy<T>(
  original: Repository,
  store: ContentStore,
  commit: string,
  use: (copy: Repository) => Promise<T>,
): Promise<T> {
  return inScratchFolder(original, async (root) => {
    await store.checkOut(commit, root);
    return use(repositoryAt(root) as Repository);
  });
}

/** Turns a copy that holds `from` into one that holds `to`. */
export async function replaceContent({ root }: Repository, from: FileTree, to: FileTree): Promise<void> {
  const remoded = [...to].filter(([path, { mode }]) => from.get(path)?.mode !== mode).map(([path]) => path);
  const paths = unique([...changedPaths(from, to), ...remoded]);
  // Removals come first, since a file may replace a folder. Only paths of `from` are removed, so no link is followed.
  for (const path of paths.filter((path) => from.has(path))) rmSync(join(root, path), { force: true });
  for (const path of paths) {
    const file = to.get(path);
    if (!file) continue;
    const target = join(root, path);
    mkdirSync(dirname(target), { recursive: true });
    rmSync(target, { force: true, recursive: true });
    if (file.mode === FILE_MODES.link) symlinkSync(await file.read(), target);
    else writeFileSync(target, await file.read(), { mode: file.mode === FILE_MODES.executable ? 0o755 : 0o644 });
  }
}
