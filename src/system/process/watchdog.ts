import { spawn } from "node:child_process";
import { isWindows, systemTools } from "../environment/environment.ts";

/**
 * It reads the command's process id, and waits for its input to close, which happens however Vouch ends. Then it stops
 * the groups of the command and of all processes below that, and removes the folders that it was given.
 */
const SCRIPT = `
read -r leader
read -r _ && exit
groups=$(ps -A -o pid= -o ppid= -o pgid= | awk -v leader="$leader" '
  { parent[$1] = $2; group[$1] = $3 }
  END { for (pid in parent) for (up = pid; up > 1; up = parent[up]) if (leader != "" && group[up] == leader) { print group[pid]; break } }')
for signal in TERM KILL; do
  for group in $leader $groups; do kill -s $signal -- "-$group"; done
  [ $signal = KILL ] || sleep 2
done
rm -rf -- "$@"
`;

export interface Watchdog {
  /** Names the process group to end. */
  follow(group: number): void;
  callOff(): void;
}

/**
 * Sees to it that a command ends if Vouch is killed, when no timer of Vouch's is left to stop it. It starts before the
 * command, so that the command never runs unwatched for long. Windows has none: it ends Vouch's own children with it,
 * but not theirs.
 */
export const stopIfKilled = (folders: readonly string[]): Watchdog => watch(SCRIPT, folders);

const REMOVAL = `
read -r _ && exit
folder=$1; shift
touch "$folder/.killed"
sleep 3
[ $# = 0 ] || find "$@" -prune ! -newer "$folder/.killed" -exec rmdir {} +
rm -rf -- "$folder"
`;

/**
 * The same for a temporary folder, and for further ones if they are empty and nobody has touched them since. They are
 * removed once a command that runs in them has had time to end.
 */
export const removeIfKilled = (folder: string, ifEmpty: readonly string[] = []): (() => void) =>
  watch(REMOVAL, [folder, ...ifEmpty]).callOff;

function watch(script: string, args: readonly string[]): Watchdog {
  if (isWindows) return { follow() {}, callOff() {} };
  const watchdog = spawn("/bin/sh", ["-c", script, "vouch-watchdog", ...args], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    cwd: "/",
    env: systemTools(),
  });
  watchdog.on("error", () => {}).unref();
  watchdog.stdin.on("error", () => {});
  return {
    follow: (group) => void watchdog.stdin.write(`${group}\n`),
    // The first line stands in for a group, in case the command never started.
    callOff: () => void watchdog.stdin.end("\n\n"),
  };
}
