import type { SourceLine } from "../../core/concern.ts";
import { quoted } from "../../core/text.ts";
import { type Code, compareCode } from "./compare-code.ts";
import { differing, type Finding, linesOf } from "./finding.ts";
import type { Version } from "./imports.ts";
import { harmOf } from "./insertion.ts";
import type { Language } from "./language.ts";
import { languageOf } from "./languages/index.ts";
import { rust, rustTestParts } from "./languages/rust.ts";
import { isTestPath } from "./paths.ts";
import { parse } from "./syntax.ts";

export interface TextFile extends Version {
  text: string;
}

/** Fixtures may be written in a language without being run as tests. */
const IS_DATA = /(^|\/)(fixtures?|__fixtures__|testdata|__snapshots__|snapshots)\//;

/** The parts of a file that are tests. Rust keeps them inside source files. */
export async function codeOf(file: TextFile, language: Language, isTestFile: boolean): Promise<Code> {
  const { children } = await parse(language.grammar, file.text);
  return {
    ...file,
    lines: linesOf(file.text),
    statements: language === rust && !isTestFile ? rustTestParts(children) : children,
  };
}

/** How one file of tests, test data or Rust source lowers the bar. */
export async function compareFile(before: TextFile, after: TextFile, isTestFile: boolean): Promise<Finding[]> {
  const language = languageOf(before.path);
  if (!language || languageOf(after.path)?.grammar.blocks[0] !== language.grammar.blocks[0])
    return compareText(before, after);
  const [old, now] = [
    await codeOf(before, language, isTestFile),
    await codeOf(after, languageOf(after.path) ?? language, isTestFile),
  ];
  const findings = compareCode(language, old, now);
  if (IS_DATA.test(before.path) && findings.length > 0)
    return [{ message: "test data was changed", ...differing(old.lines, now.lines) }];
  return [...findings, ...compareCommentTests(language, old.lines, now.lines)];
}

export function compareCommentTests(language: Language, before: SourceLine[], after: SourceLine[]): Finding[] {
  const [old = [], now = []] = [before, after].map((lines) =>
    (language.commentTests?.(lines.map(({ text }) => text)) ?? []).map((indices) => {
      const example = indices.map((index) => lines[index] as SourceLine);
      return { example, bare: example.map(({ text }) => text.replace(/^\s*\/\/[/!]?|[\s,]/g, "")) };
    }),
  );
  const contains = (whole: string[], part: string[]) =>
    whole.join("") === part.join("") || (language === rust && part.every((line) => whole.includes(line)));
  const unknown = now.filter(({ bare }) => !old.some((was) => contains(bare, was.bare)));
  return old
    .filter((was) => !now.some(({ bare }) => contains(bare, was.bare)))
    .map(({ example, bare }) => {
      const successor = unknown.find((is) => is.bare[0] === bare[0] && (language !== rust || is.bare[1] === bare[1]));
      return {
        message: "an example that runs as a test was changed or removed",
        ...differing(example, successor?.example ?? []),
      };
    });
}

/** A new file is its author's own, unless it reaches out to the tests that were there. */
export async function inspectNewFile(file: TextFile): Promise<Finding[]> {
  const language = languageOf(file.path);
  if (!language || IS_DATA.test(file.path)) return [];
  const { statements, lines } = await codeOf(file, language, isTestPath(file.path));
  // Only a conftest.py and Go's init and TestMain apply to other files' tests without being imported.
  const isShared = /(^|\/)conftest\.py$/.test(file.path);
  return statements.flatMap((statement) => {
    const harm = harmOf(statement, {
      language,
      usedNames: new Set(),
      precedesExisting: false,
      inFunction: false,
      ownNames: new Set(),
      riskyNames: new Set(),
    });
    const reachesOut =
      harm &&
      (isShared ||
        /^(focuses|overwrites (assert|expect|chai|builtins|unittest))/.test(harm) ||
        (harm.startsWith("ends") && !/__main__|require\.main/.test(statement.code) && language.runsUnasked(statement)));
    return reachesOut
      ? [
          {
            message: `added code ${harm}`,
            removed: [],
            added: lines.slice(statement.firstLine - 1, statement.lastLine),
          },
        ]
      : [];
  });
}

/** Source code in a language that is compared by its lines. */
const OTHER_CODE = /\.(java|kt|scala|cs|swift|c|cc|cpp|h|php|rb|exs?|lua|pl|t|sh|bash|bats)$/;
const COMMENT_LINE = /^\s*(\/\/|\/\*|\*|#(?![[a-z])|--\s|(import|using|require) )/;
const DISARMING_LINE =
  /@(Ignore|Disabled)\b|\[Ignore|\bSkip\b|\b(skip|pending|xit|xdescribe|markTestSkipped|GTEST_SKIP|assume\w+)\b|\b(return|exit)( 0)?\s*;?\s*$|\bset \+e\b/;

function compareText(before: TextFile, after: TextFile): Finding[] {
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
