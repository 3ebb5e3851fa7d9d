import type { SourceLine } from "../../../core/concern.ts";
import { quoted } from "../../../core/text.ts";
import type { TextFile } from "../file-moves.ts";
import { differing, type Finding, linesOf } from "./finding.ts";

/** Source code in a language that is compared by its lines. */
const OTHER_CODE = /\.(java|kt|scala|cs|swift|c|cc|cpp|h|php|rb|exs?|lua|pl|t|sh|bash|bats)$/;
const COMMENT_LINE = /^\s*(\/\/|\/\*|\*|#(?![[a-z])|--\s|(import|using|require) )/;
const DISARMING_LINE =
  /@(Ignore|Disabled)\b|\[Ignore|\bSkip\b|\b(skip|pending|xit|xdescribe|markTestSkipped|GTEST_SKIP|assume\w+)\b|\b(return|exit)( 0)?\s*;?\s*$|\bset \+e\b/;

/** For what is not parsed: test data, snapshots, and code in other languages. */
export function compareText(before: TextFile, after: TextFile): Finding[] {
  const [old, now] = [linesOf(before.text), linesOf(after.text)];
  if (before.path.endsWith(".snap") && /^exports\[/m.test(before.text)) return compareSnapshots(old, now);
  if (!OTHER_CODE.test(before.path)) {
    return before.text.trimEnd() === after.text.trimEnd() || sameJson(before.text, after.text)
      ? []
      : [{ message: "test data was changed", ...differing(old, now) }];
  }
  const [oldCode = [], newCode = []] = [old, now].map((lines) => lines.filter(({ text }) => !COMMENT_LINE.test(text)));
  const bare = (lines: SourceLine[]) => lines.map(({ text }) => text.replace(/\s/g, "")).join("");
  if (bare(oldCode) === bare(newCode)) return [];
  const { removed, added } = differing(oldCode, newCode);
  if (removed.length > 0) return [{ message: "test code was changed", removed, added }];
  const disarming = added.filter(({ text }) => DISARMING_LINE.test(text));
  return disarming.length > 0 ? [{ message: "added code may skip existing tests", removed, added: disarming }] : [];
}

function sameJson(a: string, b: string): boolean {
  try {
    return JSON.stringify(JSON.parse(a)) === JSON.stringify(JSON.parse(b));
  } catch {
    return false;
  }
}

/** Jest's and Vitest's snapshot files hold one entry for each assertion, and new tests add theirs. */
function compareSnapshots(before: SourceLine[], after: SourceLine[]): Finding[] {
  const [old, now] = [before, after].map((lines) => {
    const entries = new Map<string, SourceLine[]>();
    let entry: SourceLine[] = [];
    for (const line of lines.filter(({ text }) => text !== "")) {
      const name = /^exports\[`(.*?)`\] = /.exec(line.text)?.[1];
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
      ...differing(lines, now?.get(name) ?? []),
    }));
}
