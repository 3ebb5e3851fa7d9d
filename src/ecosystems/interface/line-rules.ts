import type { Counts, Tally, TestStatus } from "./tally.ts";

// Building blocks for a runner's line rules. Counts come from the runner's own totals, which the output of tests rarely
// imitates. The lines about single tests give only names. test/fixtures/reports has samples from real runs.

export type LineReader = (match: string[], tally: Tally, runner: string) => void;

/** A pattern for a whole line of output, and what to do with a match. */
export type LineRule = [pattern: RegExp, read: LineReader];

/** Lines whose meaning depends on earlier ones. A sequence sees each line that it matches, whoever else reads it. */
export interface LineSequence {
  pattern: RegExp;
  /** Whether ordinary logs match too. Their timestamps look like prefixes, so only the latest streams are followed. */
  isLoose?: boolean;
  /** Makes the reader for one stream of output. */
  begin(tally: Tally): (line: string) => void;
}

const STATUS_WORDS: Record<TestStatus, string> = {
  passed: "pass passed passing ok xpassed xpass ✓ ✔ √",
  failed: "fail failed failing failures error errors cancelled ✖ ✕ × ✗",
  skipped: "skip skipped pending todo ignored xfailed xfail ○ ↓ ﹣ ✎",
};

const STATUS_OF = new Map(
  Object.entries(STATUS_WORDS).flatMap(([status, words]) =>
    words.split(" ").map((word) => [word, status as TestStatus]),
  ),
);

export const testStatusOf = (word = "") => STATUS_OF.get(word.toLowerCase());

/** Sums pairs of a number and a word for a status. */
export function countsOf(pairs: (string | undefined)[][]): Counts {
  const counts: Counts = {};
  for (const [number, word] of pairs) {
    const status = testStatusOf(word);
    if (status) counts[status] = (counts[status] ?? 0) + Number(number);
  }
  return counts;
}

/** Reads totals such as "2 passed, 1 failed" from the first group, and ends the run. */
export const totals: LineReader = ([, text = ""], tally, runner) => {
  tally.count(runner, countsOf([...text.matchAll(/(\d{1,9}) ([a-z]+)/g)].map(([, number, word]) => [number, word])));
  tally.end(runner);
};

/** Marks the start of a run, which must then print its totals to count. */
export const runStart: LineReader = (_, tally, runner) => tally.begin(runner);

/** Records a failure outside any test. */
export const failureOutsideTests: LineReader = (_, tally, runner) => tally.failOutsideTests(runner);

export const nameThenStatus: LineReader = ([, name = "", word], tally) =>
  tally.name(name, testStatusOf(word) ?? "passed");

export const statusThenName: LineReader = ([, word, name = ""], tally) =>
  tally.name(name, testStatusOf(word) ?? "passed");

/** Records the first group as a test file that ran. */
export const testFile: LineReader = ([, path = ""], tally) => tally.file(path);
