import { join } from "node:path";
import type { Environment } from "../../system/environment/environment.ts";
import { textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import { headCommit } from "../../system/git/git.ts";
import { gitDirOf, type Repository } from "./repository.ts";

/**
 * The commit that a worktree is on. Mostly git has it in a file, and to read that spares every scan a process. Git is
 * asked about a branch that is packed, unborn, symbolic or in a reftable.
 */
export async function headOf({ root, commonDir }: Repository, env: Environment): Promise<string | null> {
  const head = unlessDiskFails(() => textOrEmpty(join(gitDirOf(root), "HEAD"))) ?? "";
  const branch = /^ref: (refs\/heads\/[\w/-]+(?:\.[\w-]+)*)\n$/.exec(head)?.[1];
  const stored = branch ? textOrEmpty(join(commonDir, branch)) : head;
  return /^([0-9a-f]{40}|[0-9a-f]{64})\n$/.exec(stored)?.[1] ?? headCommit({ cwd: root, env });
}
