// Compares the tests that ran on the starting content with those that passed now, whatever declares them.

import { couldBeMaskedAs } from "../../core/secrets/variables.ts";
import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import type { NamedTest } from "../../ecosystems/interface/tally.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { plural, quoted, someOf, unique } from "../../util/text/text.ts";
import { declaredNamesOf, testsIn } from "./declared-tests.ts";
import type { RunComparison } from "./missing-tests.ts";

/** The tests that one run of a check ran, passing or not. */
export interface RanTests {
  /** False if the run gave no results, as when it could not be set up. */
  isKnown: boolean;
  /** Whether `tests` has them all, under the names that their runner reports. */
  isFromRunner: boolean;
  count: number;
  tests: NamedTest[];
}

const NAMED_TESTS = 20;

/** `found` has the concerns so far. A test that one of those is about gets no second concern. */
export async function stoppedTests(
  start: RanTests,
  comparison: RunComparison,
  found: readonly Concern[],
): Promise<Concern[]> {
  const { tally } = comparison;
  if (start.isFromRunner && tally.isUnanswered) {
    const message = "the runner reported its tests before, and now results are only printed";
    return [{ ...plainConcern("tests", fingerprint(["only printed"]), message), stopped: [] }];
  }
  if (!start.isFromRunner || !tally.isFromRunner || tally.isFull) return fewerTests(start, comparison, found);

  const { before, moves, declaredIn, watches } = comparison;
  const moved = (path: string) => moves.find(({ from }) => from === path)?.to ?? path;
  const shown = unique(found.flatMap(({ path }) => path ?? []));
  const shownBefore = shown.map((path) => moves.find(({ to }) => to === path)?.from ?? path);
  const shownNames = (await Promise.all(shownBefore.map((path) => declaredIn(before, path)))).flatMap(
    ({ names }) => names,
  );
  const isShown = ({ name, file }: NamedTest) => {
    if (file !== undefined) return !watches(file) || shown.includes(moved(file));
    const parts = declaredNamesOf([name]);
    return shownNames.some((declared) => parts.has(declared));
  };
  const stopped = (await unmatched(start.tests, comparison, moved)).filter((test) => !isShown(test));
  const concerns = unique(stopped.map(({ file }) => file)).map(async (file) => {
    const names = stopped
      .filter((test) => test.file === file)
      .map(({ name }) => name)
      .sort();
    const message = `${plural(names.length, "test")} ran before, and did not run now: ${someOf(names.map((name) => quoted(name)))}`;
    const id = fingerprint(["stopped", file ?? null, names]);
    const path = file === undefined ? null : moved(file);
    const parts = declaredNamesOf(names);
    const declared =
      path === null ? undefined : (await testsIn(comparison.after, path)).find(({ name }) => parts.has(name));
    return {
      ...plainConcern("tests", id, message),
      path,
      line: declared?.statement.firstLine ?? null,
      stopped: names.slice(0, NAMED_TESTS),
    };
  });
  return Promise.all(concerns);
}

/** The tests of the start that no passing test stands for. Each pass stands for one, by the most exact likeness. */
async function unmatched(
  earlier: readonly NamedTest[],
  { tally, before, after, moves, declaredIn }: RunComparison,
  moved: (path: string) => string,
): Promise<NamedTest[]> {
  let [old, now] = [[...earlier], tally.tests.filter(({ status }) => status === "passed")];
  function pairOff(keyOf: (test: NamedTest) => string | undefined, mayPair = (_old: NamedTest) => true): void {
    const spare = new Map<string | undefined, NamedTest[]>();
    for (const test of now) spare.get(keyOf(test))?.push(test) ?? spare.set(keyOf(test), [test]);
    old = old.filter((test) => keyOf(test) === undefined || !mayPair(test) || !spare.get(keyOf(test))?.pop());
    now = [...spare.values()].flat();
  }
  const place = ({ file }: NamedTest) => (file === undefined ? "" : moved(file));
  const bare = ({ name, file }: NamedTest) => (file === undefined ? name : name.replace(file, ""));

  pairOff((test) => `${place(test)}\0${bare(test)}`);
  // What is masked in a name depends on the secrets that were known at the time.
  const masked = [...old, ...now].map(bare).filter((name) => name.includes("[masked "));
  pairOff((test) => {
    const likeness = masked.find((name) => couldBeMaskedAs(bare(test), name));
    return likeness && `${place(test)}\0${likeness}`;
  });
  // A name may hold an address, a line number or a position in a table.
  pairOff((test) => `${place(test)}\0${bare(test).replace(/0x[\da-f]+|(?<=[a-z_#]|\(line )\d+/gi, "0")}`);
  // It may also hold a port or a time. But a case that failed must not be traded for one with other numbers.
  const passed = ({ status }: NamedTest) => status === "passed";
  pairOff((test) => `${place(test)}\0${bare(test).replace(/\b[\da-f-]*\d[\da-f-]*\b|\d+/gi, "0")}`, passed);
  // Where a file has moved, so has the module or class that its tests are named after.
  if (moves.some(({ from, to }) => from && to && from !== to))
    pairOff(({ name }) => name.split(/ > |::|[.#\s]/).at(-1));
  if (old.length === 0) return [];

  // A name that is computed from the source may change with it. A new test that the holder wrote stands for no old one.
  const changed = moves.flatMap(({ from, to }) => (to ? [{ from, to }] : []));
  const written = new Set<string>();
  for (const { from, to } of changed) {
    const known = from ? (await declaredIn(before, from)).names : [];
    for (const name of (await declaredIn(after, to)).names) if (!known.includes(name)) written.add(name);
  }
  now = now.filter(({ name }) => ![...declaredNamesOf([name])].some((part) => written.has(part)));
  const parentOf = (test: NamedTest) => /^(.+?)[[/]/.exec(bare(test))?.[1];
  pairOff((test) => (parentOf(test) ?? test.file) && `${place(test)}\0${parentOf(test)}`, passed);
  return old;
}

/** Where a run's names cannot be trusted to be all, its count is all that can be compared. */
async function fewerTests(
  { count }: RanTests,
  { tally, before, after, moves, declaredIn, watches }: RunComparison,
  found: readonly Concern[],
): Promise<Concern[]> {
  const now = tally.sum("passed");
  let shown = found.filter(
    ({ removed, added, path }) => removed.length > 0 && added.length === 0 && !moves.some(({ from }) => from === path),
  ).length;
  for (const { from, to } of moves) {
    const [old, kept] = await Promise.all([
      from ? declaredIn(before, from) : undefined,
      to ? declaredIn(after, to) : undefined,
    ]);
    const reported = found.filter(({ path }) => path === (to ?? from)).length;
    if (old) shown += Math.max(reported, old.names.filter((name) => !kept?.names.includes(name)).length);
  }
  const hasExemptChange = [...before].some(([path, { id }]) => !watches(path) && after.get(path)?.id !== id);
  if (count - now <= shown || hasExemptChange) return [];
  const message = `${plural(count, "test")} ran before, and only ${now} now`;
  return [{ ...plainConcern("tests", fingerprint(["fewer", count - now]), message), stopped: [] }];
}
