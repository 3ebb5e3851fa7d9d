// Nx's targets, which can give a project a command of their own or add options to its script.

import { linesOf } from "../../core/verdict/concern.ts";
import { jsonTable, type ScriptFormat, type Scripts } from "../interface/watched-files.ts";

const NX = /(^|[\s/])nx(\.cmd)?(\s|$)/;

/** The other keys of a target are about its cache and its place in the order. */
const COMMAND_KEY = /^(executor|command|options|configurations|defaultConfiguration)$/;

const withoutComments = (json: string) => json.replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g, "$1");

/** The targets in `table`, which is a part of the file `text`. */
export function targetsIn(table: unknown, text: string): Scripts {
  const targets: Scripts = new Map();
  for (const [name, target] of Object.entries(Object(table))) {
    const parts = [target]
      .flat()
      .flatMap((one) => Object.entries(Object(one)).filter(([key]) => COMMAND_KEY.test(key)));
    if (parts.length === 0) continue;
    const command = JSON.stringify(parts.sort(([a], [b]) => Number(a > b) - Number(a < b)));
    const strings = command.match(/"(?:[^"\\]|\\.)*"/g) ?? [];
    const lines = linesOf(text).filter((line) => strings.some((string) => line.text.includes(string)));
    targets.set(name, { text: command, lines });
  }
  return targets;
}

export const nxTargets: ScriptFormat = {
  noun: "target",
  path: /(^|\/)(project|nx)\.json$/,
  defaultFiles: ["nx.json", "project.json"],
  parse(text) {
    const { targets, targetDefaults } = jsonTable(withoutComments(text));
    return targetsIn(targets ?? targetDefaults, text);
  },
  isUsedBy: (command) => NX.test(command),
  // Defaults may be given for an executor, such as `@nx/jest:jest`.
  isImplied: (name, isNamed) => /:(jest|test)$/.test(name) && isNamed("test"),
  // A target is also named by `app:test`, `--target=test` and `-t lint,test`.
  expand: (command) => (NX.test(command) ? `${command} ${command.replace(/[:=,]/g, " ")}` : command),
};
