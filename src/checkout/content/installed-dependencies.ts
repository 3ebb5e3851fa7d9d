// Shares a checkout's installed dependencies with a scratch copy or a worktree.

import { constants, cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { anyPattern, ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { git } from "../../system/git/git.ts";
import type { Repository } from "../repository/repository.ts";

const FOLDERS = anyPattern(({ dependencies }) => dependencies?.folders);
const DEPENDENCY_FOLDER = new RegExp(`(^|/)${FOLDERS}/?$`);
const IN_DEPENDENCY_FOLDER = new RegExp(`(^|/)${FOLDERS}(/|$)`);

export const isInDependencyFolder = (path: string): boolean => IN_DEPENDENCY_FOLDER.test(path);

/** The folders of installed dependencies that lie in the checkout. */
export async function dependencyFolders({ root, commonDir }: Repository, env: Environment): Promise<string[]> {
  if (root === commonDir) return [];
  const list = (...flags: string[]) =>
    git(["ls-files", "-z", "--others", "--directory", "--exclude-standard", ...flags], { cwd: root, env });
  const paths = (await Promise.all([list("--ignored"), list()])).join("").split("\0");
  return paths.filter((path) => DEPENDENCY_FOLDER.test(path)).map((path) => path.replace(/\/$/, ""));
}

/** Links the checkout's installed dependencies into the copy. */
export async function linkDependencies(original: Repository, copy: Repository, env: Environment): Promise<void> {
  const layouts = ECOSYSTEMS.flatMap(({ dependencies }) => dependencies ?? []);
  function linkPath(path: string): void {
    const [source, link] = [join(original.root, path), join(copy.root, path)];
    if (layouts.some(({ copiedIfHolds }) => copiedIfHolds && existsSync(join(source, copiedIfHolds)))) {
      const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
      cpSync(realpathSync.native(source), link, options);
      return;
    }
    // Packages are linked one by one, so that the copy has its own caches, and a workspace's packages point into it.
    const layout = layouts.find(({ linksEntriesOf }) => linksEntriesOf?.(path));
    if (layout) {
      mkdirSync(link);
      for (const name of readdirSync(source).filter((name) => !layout.caches?.test(name))) linkPath(`${path}/${name}`);
      return;
    }
    const real = relative(original.root, unlessDiskFails(() => realpathSync.native(source)) ?? source);
    const isOwnPackage = !real.startsWith("..") && layouts.some((layout) => layout.isOwnPackage?.(path, real));
    symlinkSync(isOwnPackage ? join(copy.root, real) : source, link, "junction");
  }
  for (const folder of new Set(await dependencyFolders(original, env))) {
    const link = join(copy.root, folder);
    if (existsSync(dirname(link)) && !lstatSync(link, { throwIfNoEntry: false })) linkPath(folder);
  }
}
