import type { CautionSigns } from "../interface/source/caution-signs.ts";
import { tomlTable, valueAtDottedPath } from "../interface/watched-files.ts";

const TABLES = ["dependencies", "dev-dependencies", "build-dependencies", "workspace.dependencies"];

function packagesIn(text: string): string[] {
  const entries = TABLES.flatMap((table) => Object.entries(valueAtDottedPath(tomlTable(text), table) ?? {}));
  return entries.flatMap(([name, source]) => (Object(source).path || Object(source).workspace ? [] : name));
}

export const signs: CautionSigns = {
  suppression: /^[ \t]*#!?\[allow\(/,
  stub: /^(?![ \t]*\/\/).*\b(todo!\(|unimplemented!\(\))/,
  swallowedError: /\bErr\(_\w*\) => (\{\s*\}|\(\))[ \t,]*$|\bif let Err\(_\w*\) = [^{\n]*\{\s*\}/,
  manifests: [{ path: /(^|\/)Cargo\.toml$/, packagesIn }],
};
