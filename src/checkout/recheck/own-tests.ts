// Tells which tests are a task's own: those that it wrote or changed.

import type { Concern } from "../../core/verdict/concern.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { escapeRegExp } from "../../util/text/escape.ts";
import { grouped, unique } from "../../util/text/text.ts";
import type { Edit } from "../base/upstream.ts";
import { isRemoval, marksOf } from "../blame/edits.ts";
import type { ContentFile, FileTree } from "../content/content.ts";
import { declaredNamesIn, declaredNamesOf, testsIn } from "../guard/declared-tests.ts";
import { isTestData, isTestPath, mayHoldInlineTests } from "../project/test-paths.ts";

/** A test as a run reports it. */
export interface ReportedTest {
  name: string;
  file?: string | undefined;
}

/** A package that does not build is named as a test of its own, by its folder. */
export const isFolderIn = (files: FileTree, name: string): boolean =>
  name === "./" || (name.endsWith("/") && [...files.keys()].some((path) => path.startsWith(name)));

/** Whether a failure's name is that of a file or a package, which has then failed outside its tests. */
export const isPathIn = (files: FileTree, name: string): boolean => files.has(name) || isFolderIn(files, name);

/** A file that does not load is named as a test of its own. */
export function failedTestsIn(tally: Tally, present: FileTree): ReportedTest[] {
  const filesOf = grouped(
    tally.tests.filter(({ status }) => status === "failed"),
    ({ name }) => name,
  );
  return tally.named("failed").flatMap((name) => {
    const files = unique(filesOf(name).flatMap(({ file }) => file ?? []));
    return (files.length > 0 ? files : [present.has(name) ? name : undefined]).map((file) => ({ name, file }));
  });
}

/** A reported name without its file, groups and parameters. */
export const ownNameOf = (name: string): string =>
  name
    .replace(/\[.*\]$/, "")
    .split(/::| > | › /)
    .at(-1) || name;

const treeOf = (path: string, file: ContentFile | undefined): FileTree => new Map(file ? [[path, file]] : []);

/** Whether these edits wrote or changed the test. `present` is the content in which it has failed. */
export async function writesTest(edits: readonly Edit[], test: ReportedTest, present: FileTree): Promise<boolean> {
  const names = declaredNamesOf([test.name]);
  for (const edit of edits) {
    const { path, from, to } = edit;
    if (!to || isTestData(path) || !(isTestPath(path) || mayHoldInlineTests(path) || path === test.file)) continue;
    // A file that is gone may have been renamed.
    const file = test.file ?? [...names].find((name) => present.has(name)) ?? /^(.+?)::/.exec(test.name)?.[1];
    if (file !== undefined && present.has(file) && file !== path && present.has(path)) continue;

    const [before, after] = [await testsIn(treeOf(path, from), path), await testsIn(treeOf(path, to), path)];
    const namesakes = after.filter(({ name }) => names.has(name));
    if (namesakes.some(({ statement }) => !before.some((was) => was.statement.form === statement.form))) return true;
    if (namesakes.length > 0 || (await testsIn(present, path)).some(({ name }) => names.has(name))) continue;

    // No file declares it under that name: the name is computed, is the file's own, or is in a language that Vouch cannot parse.
    const isItsFile = file === path;
    if (isItsFile && (test.name === path || !from)) {
      if (test.name === path || after.length === 0 || (await declaredNamesIn(treeOf(path, to), path)).computesTests)
        return true;
    }
    const mention = new RegExp(`(?<![\\w-])${escapeRegExp(ownNameOf(test.name))}(?![\\w-]| \\w)`);
    const added = (await marksOf(edit)).filter((mark) => !isRemoval(mark));
    if (added.some((mark) => mention.test(mark.slice(path.length + 2)))) return true;
  }
  return false;
}

/** Whether an alteration could be why these tests pass now. One inside another test cannot. */
export async function mayAffect(concern: Concern, tests: readonly string[], present: FileTree): Promise<boolean> {
  const { kind, path, added, removed } = concern;
  if (kind !== "tests" || path === null || tests.length === 0) return true;
  if (tests.some((name) => name === path || isFolderIn(present, name))) return true;
  const names = declaredNamesOf(tests);
  const declared = await testsIn(present, path);
  const others = declared.filter(({ name }) => !names.has(name)).map(({ statement }) => statement);
  const lines = added.length > 0 ? added.map(({ number }) => number) : [concern.line ?? 0];
  const namesOne = [...added, ...removed].some(({ text }) => tests.some((name) => text.includes(name)));
  return (
    namesOne || !lines.every((line) => others.some(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine))
  );
}
