// Makes the small breakages of a change by which its tests are tried.

import { diffArrays } from "diff";
import { languageOf } from "../../ecosystems/index.ts";
import type { Language } from "../../ecosystems/interface/language.ts";
import { descendants, parse, type Syntax } from "../../ecosystems/interface/syntax.ts";
import { clip } from "../../util/text/text.ts";
import type { EditedFile } from "../cautions/new-lines.ts";

export interface Mutant {
  path: string;
  line: number;
  /** How many lines it replaces, from `line` on. */
  count: number;
  /** What was done, to follow the word "if". */
  description: string;
  /** The whole file. */
  text(): string;
  /** Those of the lowest rank are tried first, so that a short budget still reaches every line. */
  rank: number;
}

/** Each swap changes what a line does. A moved boundary, as from `<` to `<=`, too often does not. */
const SWAPS: [RegExp, (found: string) => string][] = [
  [/(?<![=!<>])(===?|!==?)(?!=)/g, (found) => (found.startsWith("=") ? "!" : "=") + found.slice(1)],
  [/(?<= )(<=?|>=?)(?= )/g, (found) => ({ "<": ">=", "<=": ">", ">": "<=", ">=": "<" })[found] ?? found],
  [/&&|(?<= )\|\|(?= )|\b(and|or)\b/g, (found) => ({ "&&": "||", "||": "&&", and: "or", or: "and" })[found] ?? found],
  [/(?<=[\w)\]"] )[-+*/](?==? )/g, (found) => ({ "+": "-", "-": "+", "*": "/", "/": "*" })[found] ?? found],
  [/\b(true|false|True|False)\b/g, (found) => ({ true: "false", false: "true", True: "False" })[found] ?? "True"],
  [/(?<=[( ])!(?=[\w($])|(?<!is )\bnot (?!in\b)/g, () => ""],
  [/(?<![\w.$])\d{1,15}(?![\w.])/g, (found) => String(Number(found) + 1)],
  [/(?<=\breturn )(["'])_+\1/g, (found) => `${found[0]}${found[0]}`],
];

const MUTANTS_OF_A_LINE = 3;

const QUOTED_OR_COMMENT = /(["'`])(?:\\.|(?!\1)[^\\])*\1|(\s|^)(\/\/|#|\/\*).*/g;

/** The line with its strings and comments blanked, at the same length. */
const codeOf = (line: string) =>
  line.replace(QUOTED_OR_COMMENT, (found, quote?: string) =>
    quote ? `${quote}${"_".repeat(found.length - 2)}${quote}` : " ".repeat(found.length),
  );

export async function mutantsOf(file: EditedFile): Promise<Mutant[]> {
  const language = await languageOf(file.path);
  if (!language || file.after === "") return [];
  const tree = await parse(language.grammar, file.after);
  const lines = file.after.split("\n");
  const replacing = (from: number, count: number, others: readonly string[]) => () =>
    lines.toSpliced(from - 1, count, ...others).join("\n");
  const isCode = linesOfCode(tree, language);
  const removable = removableLines(tree, language);

  const inLines = [...file.newLines].filter(isCode).flatMap((line) => {
    const text = lines[line - 1] ?? "";
    const swapped = SWAPS.flatMap(([pattern, swap]) =>
      [...codeOf(text).matchAll(pattern)]
        .slice(0, 1)
        .map(({ 0: found, index }) => text.slice(0, index) + swap(found) + text.slice(index + found.length)),
    ).map((other) => ({
      description: `this line is \`${clip(other.trim(), 120)}\``,
      text: replacing(line, 1, [other]),
    }));
    const dropped = removable.has(line)
      ? [{ description: "this line is left out", text: replacing(line, 1, [""]) }]
      : [];
    return [...swapped, ...dropped]
      .slice(0, MUTANTS_OF_A_LINE)
      .map((mutant, index) => ({ ...mutant, line, count: 1, rank: 1 + index }));
  });
  const undone = hunksOf(file)
    .filter(({ line, count }) => count === 0 || [...Array(count).keys()].some((offset) => isCode(line + offset)))
    .map(({ line, count, old }) => ({
      line: Math.min(line, lines.length),
      count,
      rank: 0,
      description: count > 1 ? `the change to lines ${line}-${line + count - 1} is undone` : "this change is undone",
      text: replacing(line, count, old),
    }));
  return [...undone, ...inLines].map((mutant) => ({ ...mutant, path: file.path }));
}

/** Whether a mutant is other code, and as well formed as the file. Otherwise a run would show nothing. */
export async function isViable({ path, text }: Mutant, original: string): Promise<boolean> {
  const { grammar } = (await languageOf(path)) as Language;
  const [was, is] = [await parse(grammar, original), await parse(grammar, text())];
  const flawsOf = (tree: Syntax) => [...descendants(tree)].filter(({ type }) => type === "ERROR").length;
  return was.form !== is.form && flawsOf(is) <= flawsOf(was);
}

/** Imports, and tests that lie inside a source file, are not the code that is on trial. */
function linesOfCode(tree: Syntax, language: Language): (line: number) => boolean {
  const apart = [
    ...(language.testPartsOf?.(tree.children) ?? []),
    ...tree.children.filter((statement) => language.importsOf(statement)),
  ];
  const tokens = [...descendants(tree)].filter(({ children, type }) => children.length === 0 && type !== "string");
  const withCode = new Set(tokens.map(({ firstLine }) => firstLine));
  return (line) =>
    withCode.has(line) && !apart.some(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine);
}

/** The lines that hold just one call, in a block that has other statements. Logging is seldom worth a test. */
function removableLines(tree: Syntax, { grammar, idle }: Language): Set<number> {
  const blocks = [...descendants(tree)].filter(
    ({ type, children }) => grammar.blocks.includes(type) && children.length > 1,
  );
  const calls = blocks.flatMap(({ children }) =>
    children.filter(
      ({ code, firstLine, lastLine }) =>
        firstLine === lastLine && /^(await )?[\w$.:>-]+\(.*\)$/s.test(code) && !idle.test(code),
    ),
  );
  return new Set(calls.map(({ firstLine }) => firstLine));
}

/** A new file has none, since to take it out would only break the build. */
function hunksOf({ before, after }: EditedFile): { line: number; count: number; old: string[] }[] {
  const parts = before === "" ? [] : (diffArrays(before.split("\n"), after.split("\n"), { maxEditLength: 2000 }) ?? []);
  const hunks: ReturnType<typeof hunksOf> = [];
  let line = 1;
  for (const [index, { added, removed, value }] of parts.entries()) {
    const next = parts[index + 1];
    if (removed) hunks.push({ line, count: next?.added ? next.value.length : 0, old: value });
    else if (added && !parts[index - 1]?.removed) hunks.push({ line, count: value.length, old: [] });
    if (!removed) line += value.length;
  }
  return hunks;
}
