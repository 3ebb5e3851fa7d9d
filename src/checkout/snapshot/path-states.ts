import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { systemCode } from "../../core/errors/errors.ts";
import type { MeasuredPath, PathState } from "../../core/measurement/measurement.ts";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";

export function measurePaths(root: string, paths: readonly string[]): MeasuredPath[] {
  return paths.map((path) => ({ path, state: stateOf(resolve(root, path)) }));
}

/** A link is there even if it leads nowhere. A folder that cannot be searched shows nothing either way. */
function stateOf(path: string): PathState {
  try {
    lstatSync(path);
    return "present";
  } catch (error) {
    return ["ENOENT", "ENOTDIR"].includes(systemCode(error)) ? "absent" : "unreadable";
  }
}

/** One spelling for a path: relative where it lies in the checkout, so that it means the same in another worktree. */
export function watchedSpelling(given: string, cwd: string, root: string, home: string): string {
  // A `~` that no shell expanded would name a path that is absent everywhere.
  const path = resolve(
    cwd,
    given.replace(/^~(?=$|[\\/])/, () => home),
  );
  const folder = unlessDiskFails(() => realpathSync.native(dirname(path)));
  return pathWithin(root, folder ? join(folder, basename(path)) : path) || path;
}
