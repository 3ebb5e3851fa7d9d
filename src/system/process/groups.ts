import { type ChildProcess, spawnSync } from "node:child_process";
import { join } from "node:path";
import { unique } from "../../util/text/text.ts";
import { isWindows, systemTools } from "../environment/environment.ts";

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

/** Windows has no groups, and no signal that a program could handle. Its own tool ends a whole tree, while the root lives. */
function killTree(child: ChildProcess): void {
  if (child.exitCode !== null) return;
  const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  spawnSync(taskkill, ["/pid", String(child.pid), "/t", "/f"], { windowsHide: true });
  // If that has failed, the wait for the child must still end.
  child.kill();
}

/** Sends a signal to the child's own process group and to `others`. */
export function killGroups(child: ChildProcess, others: readonly number[], signal: NodeJS.Signals): void {
  if (child.pid === undefined) return;
  if (isWindows) killTree(child);
  for (const group of isWindows ? [] : [child.pid, ...others]) {
    try {
      process.kill(-group, signal);
    } catch {
      // The group is empty already.
    }
  }
}
