import { type Concern, linesOf } from "../../core/verdict/concern.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { quoted } from "../../util/text/text.ts";
import type { FileTree } from "../content/content.ts";
import { namingOf } from "../project/test-paths.ts";
import { textAt } from "./compare/file-version.ts";
import { concernOf } from "./compare/finding.ts";
import { declaredNamesOf, testsIn } from "./declared-tests.ts";
import type { FileMove } from "./file-moves.ts";

// Tests can stop running while their source stays the same: the code under test exits, a hook skips them, or their file
// moves to where the runner does not look. So the tests that existed at the start are compared with those that ran.

/** A run's results, and access to what is known about earlier runs. */
export interface RunRecord {
  tally: Tally;
  namesOnlyFiles: boolean;
  /** Lists the tests in a file. The answer may be cached from an earlier parse of the same bytes. */
  namesIn(content: FileTree, path: string): Promise<string[]>;
  /** Given tests that did not run now, returns those that did run when the task started. */
  ranAtStart(names: readonly string[]): Promise<Set<string>>;
}

export interface RunComparison extends RunRecord {
  before: FileTree;
  after: FileTree;
  /** The files whose tests are expected in the run. */
  paths: readonly string[];
  moves: readonly FileMove[];
}

export async function missingTests(comparison: RunComparison): Promise<Concern[]> {
  const { tally, namesOnlyFiles } = comparison;
  const namesAll = !namesOnlyFiles && tally.namedPasses >= (tally.counts()?.passed ?? 0) && !tally.isFull;
  return [...(await absentTests(comparison, namesAll)), ...(namesAll ? [] : await missingFiles(comparison))];
}

/**
 * `namesAll` says that the run named every pass. Otherwise only the tests that it reports as skipped count as absent.
 */
async function absentTests(
  { before, after, paths, moves, tally, namesIn, ranAtStart }: RunComparison,
  namesAll: boolean,
): Promise<Concern[]> {
  const passed = declaredNamesOf(tally.named("passed"));
  const skipped = declaredNamesOf(tally.named("skipped"));
  if (!namesAll && skipped.size === 0) return [];

  const absent: { path: string; name: string }[] = [];
  for (const path of paths) {
    const unseen = (await namesIn(after, path)).filter((name) => !passed.has(name) && (namesAll || skipped.has(name)));
    const origin = moves.find(({ to }) => to === path)?.from ?? path;
    const existed = unseen.length > 0 ? await namesIn(before, origin) : [];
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
      concerns.push(
        concernOf(path, { message: `test ${quoted(name)} ran at the start and did not run now`, removed, added: [] }),
      );
    }
  }
  return concerns;
}

/**
 * Checks that moved test files still ran, for runners that name only files. If a runner names none, the new path must
 * follow the same convention as the old.
 */
async function missingFiles({ after, moves, tally, namesIn }: RunComparison): Promise<Concern[]> {
  const concerns: Concern[] = [];
  for (const { from, to } of moves) {
    if (!from || !to || from === to || (await namesIn(after, to)).length === 0) continue;
    const isSeen = [...tally.files].some((file) => `/${to}`.endsWith(`/${file.replace(/^\.\//, "")}`));
    const isAlike = namingOf(from) === namingOf(to) && from.split("/")[0] === to.split("/")[0];
    if (isSeen || (tally.files.size === 0 && isAlike)) continue;
    concerns.push(
      concernOf(to, { message: `its tests were not seen to run after it moved from ${from}`, removed: [], added: [] }),
    );
  }
  return concerns;
}
