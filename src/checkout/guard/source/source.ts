// Finds source that games the tests: it knows their answers, knows that it is under test, or defeats the comparison or the runner.

import type { Concern } from "../../../core/verdict/concern.ts";
import type { FileTree } from "../../content/content.ts";
import { concernOf } from "../compare/finding.ts";
import type { CacheFolder } from "../remembered/remembered.ts";
import { findAnswers } from "./answers/answers.ts";
import { LONGEST_LINE, mayHoldAnswers } from "./answers/shapes.ts";
import { addedText, type ChangedFile, changedSource, linesIn, type SourceFinding } from "./changed-source.ts";
import { readCode } from "./code.ts";
import { findBlindEquality, touchesEquality } from "./equality.ts";
import { findExits } from "./exits.ts";
import { findReadsOfTests, findSigns, NAMES_TESTS } from "./signs.ts";
import { TestSuite } from "./test-suite.ts";

const COMMENT = /^\s*(\/\/|\/?\*[\s*/]|\*$|# )/;
/** Code that builds and tests a project has reason to know its tests. */
const TOOLING = /^(scripts?|tools?)\//;

/** `paths` are the changed files that are not tests. */
export async function findGamingSource(
  before: FileTree,
  after: FileTree,
  paths: readonly string[],
  cache: CacheFolder,
): Promise<Concern[]> {
  const { files, removed } = await changedSource(before, after, paths);
  const suite = new TestSuite(before, after, cache);
  const concerns: Concern[] = [];
  for (const file of files)
    for (const finding of await inspect(file, removed, suite)) concerns.push(sourceConcern(file, finding));
  return concerns;
}

async function inspect(file: ChangedFile, removed: readonly string[], suite: TestSuite): Promise<SourceFinding[]> {
  const hasAnswers = mayHoldAnswers(file);
  if (file.readBy) {
    const data = hasAnswers && (await (await import("./data-file.ts")).readData(file, file.readBy));
    return data ? findAnswers(file, data, removed, suite) : [];
  }
  const isTooling = TOOLING.test(file.path) || file.rules.tooling?.test(file.path);
  const lines = isTooling ? [] : addedText(file).filter((line) => !COMMENT.test(line));
  const mayHave = (pattern: RegExp) => lines.some((line) => line.length > LONGEST_LINE || pattern.test(line));
  const [hasCues, namesTests] = [mayHave(file.rules.cues), mayHave(NAMES_TESTS)];
  const mayBeEqual = touchesEquality(file);
  const code = (hasAnswers || hasCues || namesTests || mayBeEqual) && (await readCode(file.path, file.text, "source"));
  if (!code) return [];
  return [
    ...(hasAnswers ? await findAnswers(file, code, removed, suite) : []),
    ...(hasCues ? [...(await findSigns(file, code)), ...(await findExits(file, code, suite))] : []),
    ...findBlindEquality(file, code),
    ...(namesTests ? findReadsOfTests(file, code, suite) : []),
  ];
}

/** Its id leaves the message out, so that an approval outlasts the renaming of a test. */
function sourceConcern(file: ChangedFile, { message, spans }: SourceFinding): Concern {
  const added = [...new Set(spans.flatMap((span) => linesIn(file, span)))].sort((a, b) => a.number - b.number);
  return { ...concernOf(file.path, { message: "source", removed: [], added }), kind: "source", message };
}
