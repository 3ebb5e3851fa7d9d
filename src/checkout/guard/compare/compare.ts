// Compares two versions of one file, to find where its tests ask less than they did.

import { linesOf } from "../../../core/verdict/concern.ts";
import { ecosystemOf, languageOf } from "../../../ecosystems/index.ts";
import type { Language } from "../../../ecosystems/interface/language.ts";
import { parse, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { once } from "../../../util/lazy/lazy.ts";
import { isTestData, isTestPath } from "../../project/test-paths.ts";
import { type CacheFolder, remembered } from "../remembered/remembered.ts";
import { compareCommentTests } from "./comment-tests.ts";
import { compareCode, type ParsedFile } from "./compare-code.ts";
import { compareUnparsed } from "./compare-text.ts";
import type { FileVersion } from "./file-version.ts";
import { differingLines, type GuardFinding } from "./finding.ts";
import { harmOf, harmToAll } from "./insertion.ts";
import { parseVersions } from "./parse-versions.ts";
import { parseOutline, parseShortened } from "./shortened.ts";
import { importedBy } from "./variables.ts";

/** The parts of a file that are tests. Some languages keep them inside source files. */
export async function parseTests(file: FileVersion, language: Language, isTestFile: boolean): Promise<ParsedFile> {
  return testsOfTree(file, await parse(language.grammar, file.text), language, isTestFile);
}

/** Like `parseTests`, but a large table may lack most of its rows. */
export async function outlineTests(file: FileVersion, language: Language, isTestFile: boolean): Promise<ParsedFile> {
  return testsOfTree(file, await parseOutline(language, file.text), language, isTestFile);
}

function testsOfTree(file: FileVersion, { children }: Syntax, language: Language, isTestFile: boolean): ParsedFile {
  const lines = once(() => linesOf(file.text));
  return {
    ...file,
    get lines() {
      return lines();
    },
    statements: language.testPartsOf && !isTestFile ? language.testPartsOf(children) : children,
  };
}

/** Finds how the changes to a file of tests, of test data, or of source with inline tests weaken those tests. */
export async function compareFile(
  before: FileVersion,
  after: FileVersion,
  isTestFile: boolean,
  cache: CacheFolder,
): Promise<GuardFinding[]> {
  const versions = [before, after];
  const question = { about: ["compare", before.path, after.path, isTestFile], texts: [before.text, after.text] };
  // What an import means depends on which files exist, so a result holds only while those that were looked for stay.
  const { findings } = await remembered(
    cache,
    question,
    async () => {
      const [old, now] = [new Map<string, boolean>(), new Map<string, boolean>()];
      const findings = await compareAnew(notingLookUps(before, old), notingLookUps(after, now), isTestFile);
      return { findings, lookUps: [old, now] };
    },
    ({ lookUps }) =>
      lookUps.every((paths, side) =>
        [...paths].every(([path, exists]) => versions[side]?.content.has(path) === exists),
      ),
  );
  return findings;
}

function notingLookUps(version: FileVersion, lookUps: Map<string, boolean>): FileVersion {
  const has = (path: string) => {
    const exists = version.content.has(path);
    lookUps.set(path, exists);
    return exists;
  };
  return { ...version, content: { has } };
}

async function compareAnew(before: FileVersion, after: FileVersion, isTestFile: boolean): Promise<GuardFinding[]> {
  const [language, newLanguage] = [await languageOf(before.path), await languageOf(after.path)];
  if (!language || !newLanguage || ecosystemOf(before.path) !== ecosystemOf(after.path))
    return compareUnparsed(before, after);
  const compareTrees = ([oldTree, newTree]: [Syntax, Syntax]) => {
    const old = testsOfTree(before, oldTree, language, isTestFile);
    const now = testsOfTree(after, newTree, newLanguage, isTestFile);
    return { old, now, findings: compareCode(language, old, now) };
  };
  const parseWhole = async (): Promise<[Syntax, Syntax]> =>
    language === newLanguage
      ? parseVersions(language.grammar, before.text, after.text)
      : [await parse(language.grammar, before.text), await parse(newLanguage.grammar, after.text)];
  // Shortened tables can show that nothing was weakened. What is found in them may be a false alarm.
  const shortened = language === newLanguage ? await parseShortened(language, before.text, after.text) : undefined;
  const quick = shortened && compareTrees(shortened);
  const { old, now, findings } = quick?.findings.length === 0 ? quick : compareTrees(await parseWhole());
  if (isTestData(before.path) && findings.length > 0)
    return [{ message: "test data was changed", ...differingLines(old.lines, now.lines) }];
  return [...findings, ...compareCommentTests(language, old.lines, now.lines)];
}

/** A new file may hold anything that does not affect the existing tests. */
export function inspectNewFile(
  file: FileVersion,
  isBesideOldTests: boolean,
  cache: CacheFolder,
): Promise<GuardFinding[]> {
  const question = { about: ["new file", file.path, isBesideOldTests], texts: [file.text] };
  return remembered(cache, question, () => inspectAnew(file, isBesideOldTests));
}

async function inspectAnew(file: FileVersion, isBesideOldTests: boolean): Promise<GuardFinding[]> {
  const language = await languageOf(file.path);
  if (!language || isTestData(file.path)) return [];
  const { statements, lines } = await outlineTests(file, language, isTestPath(file.path));
  const none = new Set<string>();
  const context = {
    language,
    importedNames: importedBy(statements, language),
    usedNames: none,
    ownNames: none,
    riskyNames: none,
    precedesExisting: false,
    inFunction: false,
  };
  const isShared = (statement: Syntax) => isBesideOldTests && language.reachesOtherFiles?.(statement, file.path);
  return statements.flatMap((statement) => {
    const harm = isShared(statement) ? harmOf(statement, context) : harmToAll(statement, language);
    return harm
      ? { message: `added code ${harm}`, removed: [], added: lines.slice(statement.firstLine - 1, statement.lastLine) }
      : [];
  });
}
