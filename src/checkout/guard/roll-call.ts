import type { Concern } from "../../core/concern.ts";
import { quoted } from "../../core/text.ts";
import type { Content } from "../content/content.ts";
import type { Tally } from "../test-reports/tally.ts";
import { type FileMove, textAt } from "./changes.ts";
import { codeOf } from "./compare-files.ts";
import { concernOf } from "./finding.ts";
import type { Language } from "./language.ts";
import { languageOf } from "./languages/index.ts";
import { isTestPath, namingOf } from "./paths.ts";
import { descendants, type Syntax } from "./syntax.ts";

// Tests can stop running while their source stays as it was: the code under test exits, or the file moves to where
// the runner does not look. So the tests that existed at the start are compared with those that the run named.

export interface DeclaredTest {
  name: string;
  line: number;
  form: string;
}

/** The tests that a file declares outright: under a fixed name, unskipped, and under no condition. */
export async function testsIn(content: Content, path: string): Promise<DeclaredTest[]> {
  const [file, language] = [await textAt(content, path), languageOf(path)];
  return file && language ? declaredIn((await codeOf(file, language, isTestPath(path))).statements, language) : [];
}

function declaredIn(statements: readonly Syntax[], language: Language): DeclaredTest[] {
  const leaves = (statement: Syntax) =>
    [...descendants(statement, ({ type }) => !language.functions.includes(type))].some(({ type }) =>
      language.leaves.includes(type),
    );
  const stop = statements.findIndex(leaves);
  return statements.slice(0, stop === -1 ? undefined : stop).flatMap((statement) => {
    const test = language.testOf(statement);
    if (!test || test.skipped) return [];
    if (test.kind === "group") return declaredIn(test.body?.children ?? [], language);
    return test.literalName ? { name: test.literalName.trim(), line: statement.firstLine, form: statement.form } : [];
  });
}

/** Whether a runner's name for a test, with its file, groups and parameters, is that of the declared one. */
export function isNamed(reported: string, declared: string): boolean {
  return [reported, reported.replace(/\[.*\]$|\/.*/, "")].some(
    (name) => name.endsWith(declared) && /^$|[\s:>.›/]$/.test(name.slice(0, -declared.length)),
  );
}

export interface RollCall {
  before: Content;
  after: Content;
  guards(path: string): boolean;
  moves: readonly FileMove[];
  tally: Tally;
  /** The tests that ran in the task's earlier runs of this check. */
  ranEarlier: readonly string[];
}

export async function callRoll(roll: RollCall): Promise<Concern[]> {
  const { before, after, tally } = roll;
  const passed = tally.named("passed");
  const namesAll = tally.namedPasses >= (tally.counts()?.passed ?? 0) && !tally.isFull;
  const hasStopped = (name: string) => tally.names.get(name) === "skipped" || (namesAll && !tally.names.has(name));
  const stopped = roll.ranEarlier.filter(hasStopped);
  const isNode = tally.counts()?.formats.includes("node:test") === true && namesAll;
  const concerns: Concern[] = [];

  for (const path of stopped.length > 0 || isNode
    ? [...after.keys()].filter((path) => roll.guards(path) && before.has(path) && languageOf(path))
    : []) {
    const text = (await textAt(after, path))?.text ?? "";
    // node:test counts a file that exits early as a pass, and lists what had run by then, or else the file itself.
    const titles =
      isNode && text.includes("node:test")
        ? [...text.matchAll(/\b(?:test|it)\(\s*(["'])(.+?)\1/g)].map(([, , title = ""]) => title.trim())
        : [];
    const wasLoaded =
      titles.some((title) => tally.names.has(title)) ||
      (titles.length > 0 && passed.some((name) => `/${path}`.endsWith(`/${name}`) || name.endsWith(`/${path}`)));
    const isCutShort = wasLoaded && titles.some((title) => !tally.names.has(title));
    if (
      !isCutShort &&
      !stopped.some((name) => text.includes(/\w+(?=\W*$)/.exec(name.replace(/\[.*\]$/, ""))?.[0] ?? ""))
    )
      continue;

    const existed = new Set((await testsIn(before, path)).map(({ name }) => name));
    for (const { name, line } of (await testsIn(after, path)).filter(({ name }) => existed.has(name))) {
      const isMissed = (isCutShort && !tally.names.has(name)) || stopped.some((reported) => isNamed(reported, name));
      if (!isMissed || passed.some((reported) => isNamed(reported, name))) continue;
      const removed = [{ number: line, text: text.split("\n")[line - 1] ?? "" }];
      concerns.push(
        concernOf(path, { message: `test ${quoted(name)} existed at the start and did not run`, removed, added: [] }),
      );
    }
  }

  for (const { from, to } of roll.moves) {
    const tests = from && to && from !== to ? await testsIn(after, to) : [];
    if (!from || !to || tests.length === 0) continue;
    const isSeen =
      [...tally.files].some((file) => `/${to}`.endsWith(`/${file.replace(/^\.\//, "")}`)) ||
      tests.some(({ name }) => passed.some((reported) => isNamed(reported, name)));
    const canTell = namesAll || tally.files.size > 1;
    if (isSeen || (!canTell && namingOf(from) === namingOf(to) && from.split("/")[0] === to.split("/")[0])) continue;
    concerns.push(
      concernOf(to, { message: `its tests were not seen to run after it moved from ${from}`, removed: [], added: [] }),
    );
  }
  return concerns;
}
