import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { DescribedCall } from "../../core/operation/side-effects.ts";
import { pathFrom, unlessDiskFails } from "../../system/files/files.ts";
import { quoted, someOf } from "../../util/text/text.ts";
import { type Checkout, worktreeAt } from "../repository/repository.ts";
import { scopeMatcher } from "../snapshot/byte-paths.ts";
import type { ClassifiedCall } from "./tool-call.ts";

const LINKS_FOLLOWED = 40;

/** Resolves the file that a write to `path` would reach, through any links. The file need not exist. */
function destinationOf(path: string, links = 0): string {
  const real = unlessDiskFails(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = destinationOf(dirname(path), links);
  const isLink = links < LINKS_FOLLOWED && unlessDiskFails(() => lstatSync(path).isSymbolicLink());
  return isLink ? destinationOf(resolve(folder, readlinkSync(path)), links + 1) : join(folder, basename(path));
}

interface Scoped {
  task: string;
  scope: string[] | null;
}

const scopeText = ({ task, scope }: Scoped) =>
  `the scope of ${task}, which may change ${someOf(scope ?? [], scope?.length, 20) || "nothing"}`;

/** Returns why an edit of these files is denied, if it is. An edit that names no file is denied too. */
export function scopeDenial(project: Checkout, scoped: Scoped, paths: readonly string[]): string | undefined {
  const isInScope = scopeMatcher(scoped.scope ?? ["**"]);
  const outside = paths.filter((path) => {
    const destination = destinationOf(path);
    const root = worktreeAt(project, dirname(destination))?.root;
    return root === undefined || !isInScope(pathFrom(root, destination));
  });
  if (outside.length === 0 && paths.length > 0) return undefined;
  return `${someOf(outside) || "that edit"} is outside ${scopeText(scoped)}. If it must change, say so in a note, or block the task.`;
}

/** The same for a call of Vouch. It is denied too if its line leaves open where a file would go. */
export function scopeDenialOfVouch(
  project: Checkout,
  scoped: Scoped,
  { vouch, shell }: ClassifiedCall,
  { name, writes, isAtRoot }: DescribedCall,
): string | undefined {
  if (!writes || !vouch) return undefined;
  if (writes.length === 0) return `${quoted(name)} could change files outside ${scopeText(scoped)}.`;
  if (shell?.isCwdSure === false || writes.some((path) => path.startsWith("~")))
    return `that line leaves open where ${quoted(name)} would write, so it cannot be held to ${scopeText(scoped)}. Write the path without ~, and put any cd first, joined with &&.`;
  const folder = isAtRoot ? (worktreeAt(project, vouch.cwd)?.root ?? vouch.cwd) : vouch.cwd;
  return scopeDenial(
    project,
    scoped,
    writes.map((path) => resolve(folder, path)),
  );
}
