import { linesOf } from "../../core/verdict/concern.ts";
import { jsonTable, type ScriptFormat, type Scripts } from "../interface/watched-files.ts";

/** Composer's scripts by name. A script is one command or a list of them. */
export function scriptsOf(manifest: string): Scripts {
  const lines = linesOf(manifest);
  return new Map(
    Object.entries(Object(jsonTable(manifest).scripts)).map(([name, script]) => {
      const commands = [script].flat().map(String);
      const own = lines.filter(({ text }) => commands.some((command) => text.includes(JSON.stringify(command))));
      return [name, { text: commands.join("\n"), lines: own }];
    }),
  );
}

export const scripts: ScriptFormat = {
  noun: "script",
  path: /(^|\/)composer\.json$/,
  defaultFiles: ["composer.json"],
  parse: scriptsOf,
  isUsedBy: (command, isOwn) =>
    /(^|[\s/@])composer(\.phar)?\s/.test(command) || (isOwn && /(^|\s)@(?!php\b)/.test(command)),
  isImplied: (name, isNamed) => name === "pre-command-run" || isNamed(`@${name}`),
};
