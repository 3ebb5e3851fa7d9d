import { type LineRule, runStart, statusThenName } from "../interface/line-rules.ts";

/** A test's own output may come before its result on the same line. The time tells a result from the closing list. */
export const RESULT_LINE = /\[ +(OK|FAILED|SKIPPED) +\] ([\w/]+\.[\w/]+)(?:, where .*)? \(\d+ ms\)$/;
export const FIRST_LINE = /^\[={10}\] Running \d+ tests? from /;
export const LAST_LINE = /^\[={10}\] (\d+) tests? from \d+ test \w+ ran\./;

export const lines: LineRule[] = [
  [FIRST_LINE, runStart],
  [RESULT_LINE, statusThenName],
  [
    /^\[ +(PASSED|FAILED|SKIPPED) +\] (\d+) tests?(?:\.|, listed below:)$/,
    ([, word = "", count], tally, runner) => {
      tally.count(runner, { [word.toLowerCase()]: Number(count) });
      if (word === "PASSED") tally.end(runner);
    },
  ],
  [
    /^ {2}YOU HAVE (\d+) DISABLED TESTS?$/,
    ([, count], tally, runner) => tally.count(runner, { skipped: Number(count) }),
  ],
];
