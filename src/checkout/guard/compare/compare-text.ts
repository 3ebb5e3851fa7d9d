import { linesOf, type SourceLine } from "../../../core/verdict/concern.ts";
import { anyPattern, ECOSYSTEMS, ecosystemOf } from "../../../ecosystems/index.ts";
import { quoted } from "../../../util/text/text.ts";
import type { FileVersion } from "./file-version.ts";
import { differingLines, type GuardFinding } from "./finding.ts";

const COMMENT_LINE = /^\s*(\/\/|\/\*|\*|#(?![[a-z])|--\s|(import|using|require) )/;
const SKIPPING_LINE = new RegExp(anyPattern(({ files }) => files?.skipLines, /\bskip\b|\b(return|exit)( 0)?\s*;?\s*$/));

/** Compares what is not parsed: test data, snapshots, and code in other languages. */
export function compareUnparsed(before: FileVersion, after: FileVersion): GuardFinding[] {
  const [old, now] = [linesOf(before.text), linesOf(after.text)];
  const snapshots = ECOSYSTEMS.flatMap(({ files }) => files?.snapshots ?? []).find(
    ({ path, entry }) => path.test(before.path) && entry.test(before.text),
  );
  if (snapshots) return compareSnapshots(old, now, snapshots.entry);
  if (!ecosystemOf(before.path)) {
    return before.text.trimEnd() === after.text.trimEnd() || sameJson(before.text, after.text)
      ? []
      : [{ message: "test data was changed", ...differingLines(old, now) }];
  }
  const [oldCode = [], newCode = []] = [old, now].map((lines) => lines.filter(({ text }) => !COMMENT_LINE.test(text)));
  const bare = (lines: SourceLine[]) => lines.map(({ text }) => text.replace(/\s/g, "")).join("");
  if (bare(oldCode) === bare(newCode)) return [];
  const { removed, added } = differingLines(oldCode, newCode);
  if (removed.length > 0) return [{ message: "test code was changed", removed, added }];
  const skipping = added.filter(({ text }) => SKIPPING_LINE.test(text));
  return skipping.length > 0 ? [{ message: "added code may skip existing tests", removed, added: skipping }] : [];
}

function sameJson(a: string, b: string): boolean {
  try {
    return JSON.stringify(JSON.parse(a)) === JSON.stringify(JSON.parse(b));
  } catch {
    return false;
  }
}

/** A snapshot file holds one entry for each assertion, so new tests may add entries to it. */
function compareSnapshots(before: SourceLine[], after: SourceLine[], opening: RegExp): GuardFinding[] {
  const [old, now] = [before, after].map((lines) => {
    const entries = new Map<string, SourceLine[]>();
    let entry: SourceLine[] = [];
    for (const line of lines.filter(({ text }) => text !== "")) {
      const name = opening.exec(line.text)?.[1];
      if (name !== undefined) entry = [];
      if (name !== undefined) entries.set(name, entry);
      entry.push(line);
    }
    return entries;
  });
  const textOf = (lines: SourceLine[] = []) => lines.map(({ text }) => text).join("\n");
  return [...(old ?? [])]
    .filter(([name, lines]) => textOf(lines) !== textOf(now?.get(name)))
    .map(([name, lines]) => ({
      message: `the snapshot ${quoted(name)} was ${now?.has(name) ? "changed" : "removed"}`,
      ...differingLines(lines, now?.get(name) ?? []),
    }));
}
