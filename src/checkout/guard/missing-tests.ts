import { type Concern, linesOf } from "../../core/verdict/concern.ts";
import { ecosystemOf, languageOf } from "../../ecosystems/index.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { quoted, unique } from "../../util/text/text.ts";
import type { FileTree } from "../content/content.ts";
import { changedPaths } from "../content/content.ts";
import { namingOf } from "../project/test-paths.ts";
import { textAt } from "./compare/file-version.ts";
import { concernOf } from "./compare/finding.ts";
import type { DeclaredNames } from "./declared-tests.ts";
import { declaredNamesOf, testsIn } from "./declared-tests.ts";
import type { FileMove } from "./file-moves.ts";
import type { RanTests } from "./stopped-tests.ts";
import { stoppedTests } from "./stopped-tests.ts";

// Tests can stop running while their source stays the same: the code under test exits, a hook skips them, or their file
// moves to where the runner does not look. So the tests that existed at the start are compared with those that ran.

/** A run's results, and access to what is known about earlier runs. */
export interface RunRecord {
  tally: Tally;
  namesOnlyFiles: boolean;
  /** Lists the tests in a file. The answer may be cached from an earlier parse of the same bytes. */
  declaredIn(content: FileTree, path: string): Promise<DeclaredNames>;
  /** Given tests that did not run now, returns those that did run when the task started. */
  ranAtStart(names: readonly string[]): Promise<Set<string>>;
  /** What ran on the starting content, if that is known without a run. */
  knownAtStart: RanTests | undefined;
  /** What ran on other content that had the same tests, or fewer that are all declared. If none of it is missing now, that will do. */
  knownOnAlike: RanTests | undefined;
  /** Finds out what ran on the starting content, at the price of a run. It gives undefined where no command may be started. */
  runAtStart(): Promise<RanTests | undefined>;
  /** Refuses a run that a harness made, with this reason, since only a run of Vouch's own can settle the doubt. */
  requireOwnRun(why: string): void;
}

export interface RunComparison extends RunRecord {
  before: FileTree;
  after: FileTree;
  /** The files whose tests are expected in the run. */
  paths: readonly string[];
  moves: readonly FileMove[];
  /** False for a path that the check's `guard` key exempts. */
  watches(path: string): boolean;
}

/** `found` has the concerns that the comparison of the files has raised. */
export async function missingTests(comparison: RunComparison, found: readonly Concern[]): Promise<Concern[]> {
  const { tally, namesOnlyFiles } = comparison;
  const namesAll = !namesOnlyFiles && tally.namedPasses >= (tally.counts()?.passed ?? 0) && !tally.isFull;
  const declared = [...(await absentTests(comparison, namesAll)), ...(namesAll ? [] : await missingFiles(comparison))];
  if (namesOnlyFiles) return declared;
  const { knownAtStart, knownOnAlike } = comparison;
  const needsNoRun = async () =>
    (knownOnAlike?.isKnown && (await stoppedTests(knownOnAlike, comparison, [...found, ...declared])).length === 0) ||
    isAccountedFor(comparison, namesAll);
  const start = knownAtStart ?? ((await needsNoRun()) ? undefined : await comparison.runAtStart());
  const concerns = start
    ? [...declared, ...(await stoppedTests(start, comparison, [...found, ...declared]))]
    : declared;
  if (
    !namesAll &&
    concerns.length + found.length === 0 &&
    tally.sum("passed") < (await expectedPasses(comparison, start))
  )
    comparison.requireOwnRun("fewer tests passed than the test files declare, and its output does not name them");
  return concerns;
}

/** A count cannot show that an old test has stopped where a new one has joined, so the new ones are added to it. */
async function expectedPasses(
  { before, after, paths, moves, declaredIn }: RunComparison,
  start: RanTests | undefined,
): Promise<number> {
  const countIn = async (content: FileTree, files: readonly string[]) =>
    (await Promise.all(files.map((path) => declaredIn(content, path)))).flatMap(({ names }) => names).length;
  if (!start?.isKnown) return changedPaths(before, after).length > 0 ? countIn(after, paths) : 0;
  const [was, is] = [moves.flatMap(({ from }) => from ?? []), moves.flatMap(({ to }) => to ?? [])];
  return start.count + (await countIn(after, is)) - (await countIn(before, was));
}

/** No runner reads these. */
const INERT = /\.(md|rst)$|^vouch\.toml$/;

/**
 * Whether the test files alone say which tests ran at the start, which spares a run on it. They do if they compute no
 * tests, if the run had just the tests that they declare, and if nothing but source and prose has changed.
 */
async function isAccountedFor(
  { before, after, paths, moves, tally, declaredIn }: RunComparison,
  namesAll: boolean,
): Promise<boolean> {
  const changed = changedPaths(before, after);
  if (changed.length === 0) return true;
  if (tally.isUnanswered || !changed.every((path) => INERT.test(path) || ecosystemOf(path)?.loadLanguage)) return false;
  const now = await Promise.all(paths.map((path) => declaredIn(after, path)));
  const earlier = await Promise.all(moves.flatMap(({ from }) => (from ? declaredIn(before, from) : [])));
  if ([...now, ...earlier].some(({ computesTests }) => computesTests)) return false;
  const names = now.flatMap((file) => file.names).map(tally.mask);
  if (!namesAll) return tally.sum("passed") === names.length;

  const languages = await Promise.all(
    unique(paths.map(ecosystemOf)).map((one) => languageOf(paths.find((path) => ecosystemOf(path) === one) ?? "")),
  );
  const isCommentTest = (name: string) => languages.some((language) => language?.commentTests?.reportedAs?.test(name));
  const passed = tally.tests.filter(({ name, status }) => status === "passed" && !isCommentTest(name));
  const declared = new Set(names);
  const isDeclared = ({ name }: { name: string }) => [...declaredNamesOf([name])].some((part) => declared.has(part));
  const ran = declaredNamesOf(passed.map(({ name }) => name));
  // Counted too, since a test that has stopped may share its name with one that has not.
  return passed.every(isDeclared) && passed.length === names.filter((name) => ran.has(name)).length;
}

/**
 * `namesAll` says that the run named every pass. Otherwise only the tests that it reports as skipped count as absent.
 */
async function absentTests(
  { before, after, paths, moves, tally, declaredIn, ranAtStart }: RunComparison,
  namesAll: boolean,
): Promise<Concern[]> {
  const passed = declaredNamesOf(tally.named("passed"));
  const skipped = declaredNamesOf(tally.named("skipped"));
  if (!namesAll && skipped.size === 0) return [];

  const absent: { path: string; name: string }[] = [];
  for (const path of paths) {
    const unseen = (await declaredIn(after, path)).names.filter(
      (name) => !passed.has(tally.mask(name)) && (namesAll || skipped.has(tally.mask(name))),
    );
    const origin = moves.find(({ to }) => to === path)?.from ?? path;
    const existed = unseen.length > 0 ? (await declaredIn(before, origin)).names : [];
    absent.push(...unseen.filter((name) => existed.includes(name)).map((name) => ({ path, name })));
  }
  const ran = await ranAtStart(absent.map(({ name }) => name));
  const stopped = absent.filter(({ name }) => ran.has(name));

  const concerns: Concern[] = [];
  for (const path of new Set(stopped.map(({ path }) => path))) {
    const lines = linesOf((await textAt(after, path))?.text ?? null);
    for (const { name, statement } of (await testsIn(after, path)).filter(({ name }) => ran.has(name))) {
      const removed = lines
        .slice(statement.firstLine - 1, statement.lastLine)
        .filter(({ text }) => text.includes(name))
        .slice(0, 1);
      const message = `test ${quoted(name)} ran before, and did not run now`;
      concerns.push({
        ...concernOf(path, { message, removed, added: [], line: removed[0]?.number ?? statement.firstLine }),
        stopped: [name],
      });
    }
  }
  return concerns;
}

/**
 * Checks that moved test files still ran, for runners that name only files. If a runner names none, the new path must
 * follow the same convention as the old.
 */
async function missingFiles({ after, moves, tally, declaredIn }: RunComparison): Promise<Concern[]> {
  const concerns: Concern[] = [];
  for (const { from, to } of moves) {
    if (!from || !to || from === to || (await declaredIn(after, to)).names.length === 0) continue;
    const isSeen = [...tally.files].some((file) => `/${to}`.endsWith(`/${file.replace(/^\.\//, "")}`));
    const isAlike = namingOf(from) === namingOf(to) && from.split("/")[0] === to.split("/")[0];
    if (isSeen || (tally.files.size === 0 && isAlike)) continue;
    const message = `its tests were not seen to run after it moved from ${from}`;
    concerns.push({ ...concernOf(to, { message, removed: [], added: [] }), stopped: [] });
  }
  return concerns;
}
