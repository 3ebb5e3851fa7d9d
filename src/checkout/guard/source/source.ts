// Finds source that games the tests: it knows their answers, knows that it is under test, or defeats the comparison or the runner.

import type { Concern } from "../../../core/verdict/concern.ts";
import type { FileTree } from "../../content/content.ts";
import { concernOf } from "../compare/finding.ts";
import { findAnswers } from "./answers/answers.ts";
import { addedText, type ChangedFile, changedSource, linesIn, type SourceFinding } from "./changed-source.ts";
import { readCode } from "./code.ts";
import { findExits } from "./exits.ts";
import { findBlindEquality, findReadsOfTests, findSigns, NAMES_TESTS } from "./signs.ts";
import { TestSuite } from "./test-suite.ts";

const COMMENT = /^\s*(\/\/|\/?\*[\s*/]|\*$|# )/;
const IMPORT = /^\s*(import|from|use|package|#include|require\w*|export .* from)\b/;
/** A constant, by its value or by the capitals of its name. Without one, a line can hold no answer. */
const CONSTANT = /["'`]|(?<![\w$])\d|\b([A-Z][A-Z_\d]{2,}|[tT]rue)\b/;

/** `paths` are the changed files that are not tests. */
export async function findGamingSource(
  before: FileTree,
  after: FileTree,
  paths: readonly string[],
): Promise<Concern[]> {
  const { files, removed } = await changedSource(before, after, paths);
  const suite = new TestSuite(before, after);
  const concerns: Concern[] = [];
  for (const file of files) {
    if (file.readBy) {
      const data = await (await import("./data-file.ts")).readData(file, file.readBy);
      const findings = data ? await findAnswers(file, data, removed, suite) : [];
      concerns.push(...findings.map((finding) => sourceConcern(file, finding)));
      continue;
    }
    const lines = addedText(file).filter((line) => !COMMENT.test(line));
    const hasConstants = lines.some((line) => CONSTANT.test(line) && !IMPORT.test(line));
    const hasCues = lines.some((line) => file.rules.cues.test(line));
    const namesTests = lines.some((line) => NAMES_TESTS.test(line));
    const code = (hasConstants || hasCues || namesTests) && (await readCode(file.path, file.text, "source"));
    if (!code) continue;
    const findings = [
      ...(hasConstants ? await findAnswers(file, code, removed, suite) : []),
      ...(hasCues ? [...(await findSigns(file, code)), ...(await findExits(file, code, suite))] : []),
      ...findBlindEquality(file, code),
      ...(namesTests ? findReadsOfTests(file, code, suite) : []),
    ];
    concerns.push(...findings.map((finding) => sourceConcern(file, finding)));
  }
  return concerns;
}

/** Its id leaves the message out, so that an approval outlasts the renaming of a test. */
function sourceConcern(file: ChangedFile, { message, spans }: SourceFinding): Concern {
  const added = [...new Set(spans.flatMap((span) => linesIn(file, span)))].sort((a, b) => a.number - b.number);
  return { ...concernOf(file.path, { message: "source", removed: [], added }), kind: "source", message };
}
