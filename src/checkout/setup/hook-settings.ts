import type { HookedHarness } from "../../harnesses/index.ts";
import type { HookList, SettingPath } from "../../harnesses/interface/setup.ts";
import type { SettingsFile } from "./settings-file.ts";
import { settingAt } from "./settings-formats.ts";
import { commandLine, type HookShell, programBefore, wordsOf } from "./vouch-command.ts";

export const hookTail = (harness: HookedHarness) => ["hook", harness];

/** A hook that calls Vouch. `program` is undefined if the user wrote their own command. */
export interface Hook {
  program: string[] | undefined;
  /** Whether it is as this release writes it for that program, on this system. */
  isCurrent: boolean;
}

/** Vouch's hooks in one file of a harness. `add` and `remove` say what they did. */
export interface HookSettings {
  file: SettingsFile;
  /** Whether the file turns all hooks off. */
  areOff: boolean;
  on(event: string): Hook[];
  add(program: string[]): string[];
  remove(): string[];
}

/** It means the same to every shell. */
const NEVER_FAIL = "; exit 0";

/** Hooks that are commands in a settings file. */
export function listedHooks(
  file: SettingsFile,
  harness: HookedHarness,
  events: readonly string[],
  { timeout, timeoutOn, timeoutKey = "timeout", isFlat, version, windowsShell, failsClosed, off }: HookList,
  platform = process.platform,
): HookSettings {
  const tail = hookTail(harness);
  const shell: HookShell = platform === "win32" ? windowsShell : "posix";
  const commandFor = (program: string[]) => commandLine([...program, ...tail], shell) + (failsClosed ? NEVER_FAIL : "");

  function pathsOn(event: string): SettingPath[] {
    return file.list(["hooks", event]).flatMap((item, at): SettingPath[] => {
      if (isFlat) return [["hooks", event, at]];
      return [settingAt(item, ["hooks"]) ?? []].flat().map((_, index) => ["hooks", event, at, "hooks", index]);
    });
  }

  const on = (event: string) =>
    pathsOn(event).flatMap((path) => {
      const command = String(file.get([...path, "command"]));
      if (!new RegExp(`vouch.* ${tail.join(" ")}\\b`).test(command)) return [];
      const bare = failsClosed && command.endsWith(NEVER_FAIL) ? command.slice(0, -NEVER_FAIL.length) : command;
      const program = programBefore(wordsOf(bare), tail);
      return { path, command, program, isCurrent: !program || command === commandFor(program) };
    });

  return {
    file,
    areOff: off !== undefined && file.get(off.path) === off.value,
    on,
    add(program) {
      const command = commandFor(program);
      const outdated = events.flatMap(on).filter((hook) => hook.program && hook.command !== command);
      for (const { path } of outdated) file.set([...path, "command"], command);
      const lacking = events.filter((event) => on(event).length === 0);
      if (version !== undefined && lacking.length > 0 && file.get(["version"]) === undefined)
        file.addValue(["version"], version);
      for (const event of lacking) {
        const hook = { type: "command", command, [timeoutKey]: timeoutOn?.[event] ?? timeout };
        file.set(["hooks", event, file.list(["hooks", event]).length], isFlat ? hook : { hooks: [hook] });
      }
      return [
        ...(outdated.length > 0 ? [`pointed Vouch's hooks at: ${command}`] : []),
        ...(lacking.length > 0 ? [`added hooks on ${lacking.join(", ")}`] : []),
      ];
    },
    remove() {
      const ours = (event: string) => on(event).filter(({ program }) => program);
      const hooked = events.filter((event) => ours(event).length > 0);
      for (const { path } of hooked.flatMap(ours).reverse()) {
        const isAloneInGroup = !isFlat && file.list(path.slice(0, -1)).length === 1;
        file.remove(isAloneInGroup ? path.slice(0, -2) : path);
      }
      if (hooked.length === 0) return [];
      // The user's own hooks still need the version.
      if (version !== undefined && file.get(["hooks"]) === undefined && file.hasAddedValue(["version"]))
        file.remove(["version"]);
      return [`removed hooks on ${hooked.join(", ")}`];
    },
  };
}
