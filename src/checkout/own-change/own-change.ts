// Tells what an agent has changed itself from what else differs in its checkout, and holds it to the project's checks.

import { join, posix } from "node:path";
import type { ChangingCall } from "../../core/activity/changing-calls.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { type GitCall, tryGit } from "../../system/git/git.ts";
import type { Repository } from "../repository/repository.ts";
import { contentDigest, fileKey } from "../sessions/edited-files.ts";
import { statFile } from "../snapshot/blob.ts";
import { type BytePath, displayPath } from "../snapshot/byte-paths.ts";
import { scanCheckout } from "../snapshot/checkout-scan.ts";
import { pathOf } from "../snapshot/snapshot.ts";
import { madeSince } from "./own-commits.ts";

/** How far the file system's clock may lag behind the process's, in milliseconds. */
const CLOCK_LAG = 10;

/** So many files show that there is a change, and keep a line of the journal short. */
const REMEMBERED = 200;

/** Lists the source files that these calls have left changed. */
export async function ownFiles(
  repository: Repository,
  env: Environment,
  calls: readonly ChangingCall[],
): Promise<BytePath[]> {
  const [first] = calls;
  if (!first) return [];
  const { root } = repository;
  const differing = await differingPaths({ cwd: root, env }, first.from);
  if (differing.size === 0) return [];

  // Caches and outputs are no source. A submodule differs as a whole, and so stands for its files.
  const isDiffering = (path: BytePath): boolean =>
    path !== "." && (differing.has(path) || isDiffering(posix.dirname(path)));
  const present = (await scanCheckout(repository, env, false)).snapshot.entries.map(pathOf).filter(isDiffering);
  const deleted = [...differing].filter((path) => !statFile(root, path));
  const written = new Set(calls.flatMap(({ wrote }) => wrote ?? []));
  const timed = calls.filter(({ wrote }) => wrote === null);
  return [...present, ...deleted].filter((path) => {
    const file = join(root, displayPath(path));
    const key = fileKey(file);
    const times = [changedAt(root, path), ...calls.flatMap(({ moves }) => moves?.[key] ?? [])];
    if (!written.has(key) && !times.some((at) => wasWrittenDuring(timed, at))) return false;
    // An edit that was undone leaves the file to whoever had changed it before.
    const before = calls.find((call) => key in call.before)?.before[key];
    return !before || before !== contentDigest(file);
  });
}

/** When each file that these calls have left changed was written, by its key. It takes no snapshot. */
export async function timesOfWrites(
  { root }: Repository,
  env: Environment,
  calls: readonly ChangingCall[],
): Promise<Record<string, number>> {
  const differing = await differingPaths({ cwd: root, env }, calls[0]?.from ?? Date.now());
  const written = [...differing]
    .map((path) => ({ path, at: changedAt(root, path) }))
    .filter(({ at }) => wasWrittenDuring(calls, at))
    .slice(0, REMEMBERED);
  return Object.fromEntries(written.map(({ path, at }) => [fileKey(join(root, displayPath(path))), at]));
}

/** The paths that differ from HEAD, and those of the commits that were made here since `since`. */
async function differingPaths(call: GitCall, since: number): Promise<Set<BytePath>> {
  const [status, committed] = await Promise.all([
    tryGit(["--no-optional-locks", "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"], call),
    tryGit(["log", ...madeSince(since), "--format=", "--name-only", "--no-renames", "-z", "HEAD", "--"], call),
  ]);
  const listed = (output: Buffer | null) => output?.toString("latin1").split("\0").filter(Boolean) ?? [];
  return new Set([...listed(status).map((entry) => entry.slice(3).replace(/\/$/, "")), ...listed(committed)]);
}

/** When a file was last written. For one that is gone, it is when its folder last changed. */
function changedAt(root: string, path: BytePath): number {
  return statFile(root, path)?.ctimeMs ?? (path === "." ? 0 : changedAt(root, posix.dirname(path)));
}

function wasWrittenDuring(calls: readonly ChangingCall[], at: number): boolean {
  // Some file systems keep whole seconds.
  const lag = at % 1000 === 0 ? 1000 : CLOCK_LAG;
  return calls.some(({ from, to }) => at >= from - lag && at < to + 1);
}
