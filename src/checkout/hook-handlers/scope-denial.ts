import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathFrom, unlessDiskFails } from "../../system/files/files.ts";
import { someOf } from "../../util/text/text.ts";
import { type Checkout, worktreeAt } from "../repository/repository.ts";
import { scopeMatcher } from "../snapshot/byte-paths.ts";

const LINKS_FOLLOWED = 40;

/** Resolves the file that a write to `path` would reach, through any links. The file need not exist. */
function destinationOf(path: string, links = 0): string {
  const real = unlessDiskFails(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = destinationOf(dirname(path), links);
  const isLink = links < LINKS_FOLLOWED && unlessDiskFails(() => lstatSync(path).isSymbolicLink());
  return isLink ? destinationOf(resolve(folder, readlinkSync(path)), links + 1) : join(folder, basename(path));
}

/** Returns why an edit of these files is denied, if it is. An edit that names no file is denied too. */
export function scopeDenial(
  project: Checkout,
  { task, scope }: { task: string; scope: string[] | null },
  paths: readonly string[],
): string | undefined {
  const isInScope = scopeMatcher(scope ?? ["**"]);
  const outside = paths.filter((path) => {
    const destination = destinationOf(path);
    const root = worktreeAt(project, dirname(destination))?.root;
    return root === undefined || !isInScope(pathFrom(root, destination));
  });
  if (outside.length === 0 && paths.length > 0) return undefined;
  const allowed = someOf(scope ?? [], scope?.length, 20) || "nothing";
  return `${someOf(outside) || "that edit"} is outside the scope of ${task}, which may change ${allowed}. If it must change, say so in a note, or block the task.`;
}
