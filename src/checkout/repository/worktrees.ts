// Finds the other worktrees of a clone, from the disk.

import { readdirSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathWithin, textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import { type Repository, repositoryAt } from "./repository.ts";

/** Their real paths, with the main checkout first. */
export function otherWorktrees({ root, commonDir }: Repository): string[] {
  const records = join(commonDir, "worktrees");
  const linked = (unlessDiskFails(() => readdirSync(records)) ?? []).map((name) =>
    resolve(records, name, textOrEmpty(join(records, name, "gitdir")).trimEnd()),
  );
  if (linked.length === 0) return [];
  const own = realpathSync.native(root);
  return [commonDir, ...linked]
    .flatMap((dotGit) => unlessDiskFails(() => realpathSync.native(dirname(dotGit))) ?? [])
    .filter((other) => other !== own && repositoryAt(other)?.commonDir === commonDir);
}

/** Those that lie inside this one, as paths from its top. A runner may take their tests for the project's own. */
export function innerWorktrees(repository: Repository): string[] {
  const own = realpathSync.native(repository.root);
  return otherWorktrees(repository).flatMap((other) => pathWithin(own, other) || []);
}
