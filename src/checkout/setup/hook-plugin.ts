import { VouchError } from "../../core/errors/errors.ts";
import type { HookedHarness } from "../../harnesses/index.ts";
import type { HookPlugin } from "../../harnesses/interface/setup.ts";
import { readText } from "../../system/files/files.ts";
import { packageFolder } from "../../system/files/package-folder.ts";
import { type HookSettings, hookTail } from "./hook-settings.ts";
import type { SettingsFile } from "./settings-file.ts";
import { programBefore } from "./vouch-command.ts";

const COMMAND = /^const COMMAND = (\[[\s\S]*?\]);/m;

/** A project's formatter may change these without changing the script. */
const withoutLayout = (script: string) => script.replace(/[\s;,()'"]/g, "");

/** Hooks that are a script of Vouch's, in a file of its own. */
export function pluginHooks(file: SettingsFile, harness: HookedHarness, { script }: HookPlugin): HookSettings {
  const tail = hookTail(harness);
  const scriptFor = (program: string[]) =>
    readText(packageFolder(script)).replace(COMMAND, () => {
      return `const COMMAND = [${[...program, ...tail].map((word) => JSON.stringify(word)).join(", ")}];`;
    });
  const isWrittenFor = (program: string[]) => withoutLayout(file.text) === withoutLayout(scriptFor(program));

  function programOf(): string[] | undefined {
    const words = COMMAND.exec(file.text)?.[1]?.match(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g) ?? [];
    return programBefore(
      words.map((word) => word.slice(1, -1).replace(/\\(.)/g, "$1")),
      tail,
    );
  }

  return {
    file,
    areOff: false,
    on() {
      const program = programOf();
      return program ? [{ program, isCurrent: isWrittenFor(program) }] : [];
    },
    add(program) {
      if (isWrittenFor(program)) return [];
      const isNew = file.text === "";
      if (!isNew && !programOf())
        throw new VouchError(
          "invalid_config",
          `${file.name} is not the plugin that Vouch writes.`,
          "Give that file another name, then try again. Nothing was changed.",
        );
      file.text = scriptFor(program);
      return [`${isNew ? "added" : "updated"} the plugin that calls Vouch's hooks`];
    },
    remove() {
      if (!programOf()) return [];
      file.text = "";
      return ["removed the plugin that calls Vouch's hooks"];
    },
  };
}
