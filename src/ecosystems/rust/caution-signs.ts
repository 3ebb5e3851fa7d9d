import { type CautionSigns, firstGroups } from "../interface/source/caution-signs.ts";
import { tomlTable, valueAtDottedPath } from "../interface/watched-files.ts";

const TABLES = ["dependencies", "dev-dependencies", "build-dependencies", "workspace.dependencies"];

function namesIn(text: string): string[] {
  const entries = TABLES.flatMap((table) => Object.entries(valueAtDottedPath(tomlTable(text), table) ?? {}));
  return entries.flatMap(([name, source]) => (Object(source).path || Object(source).workspace ? [] : name));
}

export const signs: CautionSigns = {
  suppression: /^[ \t]*#!?\[allow\(/,
  stub: /^(?![ \t]*\/\/).*\b(todo!\(|unimplemented!\(\))/,
  swallowedError: /\bErr\(_\w*\) => (\{\s*\}|\(\))[ \t,]*$|\bif let Err\(_\w*\) = [^{\n]*\{\s*\}/,
  silencers: [{ path: /(^|\/)Cargo\.toml$/, namesIn: firstGroups(/^([\w-]+)\s*=\s*(?:\{\s*level\s*=\s*)?"allow"/gm) }],
  manifests: [{ path: /(^|\/)Cargo\.toml$/, namesIn }],
};
