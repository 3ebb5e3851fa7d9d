import type { ChangingCall } from "../../core/activity/changing-calls.ts";
import { askGit, type GitCall } from "../../system/git/git.ts";

/** The arguments of `git log` for the commits that were made in this checkout since a time. A pull makes none. */
export const madeSince = (at: number): string[] => [
  "--walk-reflogs",
  "--grep-reflog=^commit",
  `--since=@${Math.floor(at / 1000)} +0000`,
  "--no-show-signature",
];

/** Lists the commits that were made during these calls. */
export async function ownCommits(git: GitCall, calls: readonly ChangingCall[]): Promise<string[]> {
  const commands = calls.filter(({ wrote, moves }) => wrote === null || moves);
  const [first] = commands;
  if (!first) return [];
  const log = await askGit(["log", ...madeSince(first.from), "--format=%H %ct", "HEAD", "--"], git);
  return (log?.split("\n") ?? []).flatMap((line) => {
    const [commit = "", seconds] = line.split(" ");
    const at = Number(seconds) * 1000;
    return commands.some(({ from, to }) => at > from - 1000 && at <= to) ? commit : [];
  });
}
