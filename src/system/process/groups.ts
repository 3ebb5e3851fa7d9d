import { type ChildProcess, spawnSync } from "node:child_process";
import { unique } from "../../util/text/text.ts";
import { systemTools } from "../environment/environment.ts";

export const isWindows = process.platform === "win32";

/** Lists the process groups that descendants of `root` lead. A harness starts each shell command in a new group. */
export function groupsBelow(root: number | undefined): number[] {
  if (isWindows || root === undefined) return [];
  const listing =
    spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], { encoding: "utf8", env: systemTools() })
      .stdout ?? "";
  const processes = listing.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  // Iterating over a set also visits the members that are added meanwhile.
  for (const parent of family) for (const [pid = 0, ppid] of processes) if (ppid === parent) family.add(pid);
  return unique(
    processes.flatMap(([pid = 0, , group]) => (pid !== root && pid === group && family.has(pid) ? pid : [])),
  );
}

/** Sends a signal to the child's own process group and to `others`. */
export function killGroups({ pid, exitCode }: ChildProcess, others: readonly number[], signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (isWindows && exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
  for (const group of isWindows ? [] : [pid, ...others]) {
    try {
      process.kill(-group, signal);
    } catch {
      // The group is empty already.
    }
  }
}
