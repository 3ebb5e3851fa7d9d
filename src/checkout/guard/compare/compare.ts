import { go } from "../../../ecosystems/go/language.ts";
import { languageOf } from "../../../ecosystems/index.ts";
import type { Language } from "../../../ecosystems/interface/language.ts";
import { parse, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { rust, rustTestParts } from "../../../ecosystems/rust/language.ts";
import { isTestPath } from "../../project/test-paths.ts";
import type { TextFile } from "../file-moves.ts";
import { compareCommentTests } from "./comment-tests.ts";
import { type Code, compareCode } from "./compare-code.ts";
import { compareText } from "./compare-text.ts";
import { differing, type Finding, linesOf } from "./finding.ts";
import { harmOf, harmToAll } from "./insertion.ts";
import { importedBy } from "./variables.ts";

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

/** A new file is its author's own, unless it reaches out to the tests that were there. */
export async function inspectNewFile(file: TextFile, hasOldNeighbours: boolean): Promise<Finding[]> {
  const language = languageOf(file.path);
  if (!language || IS_DATA.test(file.path)) return [];
  const { statements, lines } = await codeOf(file, language, isTestPath(file.path));
  const none = new Set<string>();
  const around = {
    language,
    importedNames: importedBy(statements, language),
    usedNames: none,
    ownNames: none,
    riskyNames: none,
    precedesExisting: false,
    inFunction: false,
  };
  // These apply to other files' tests without being imported.
  const isShared = (statement: Syntax) =>
    hasOldNeighbours &&
    (/(^|\/)conftest\.py$/.test(file.path) || (language === go && language.runsImplicitly(statement)));
  return statements.flatMap((statement) => {
    const harm = isShared(statement) ? harmOf(statement, around) : harmToAll(statement, language);
    return harm
      ? { message: `added code ${harm}`, removed: [], added: lines.slice(statement.firstLine - 1, statement.lastLine) }
      : [];
  });
}
