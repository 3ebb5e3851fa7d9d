import { countsOf, type LineRule } from "../../interface/line-rules.ts";
import type { RunnerModule } from "../../interface/test-runner.ts";
import { checkMark } from "./common.ts";

export const lines: LineRule[] = [
  [
    /^ℹ (pass|fail|cancelled|skipped|todo) (\d{1,9})$/,
    ([, word, number], tally, runner) => tally.count(runner, countsOf([[number, word]])),
  ],
  checkMark,
];

/** The runner's own totals tell suites from tests, which its TAP points do not. */
export const tapTotals: RunnerModule["tapTotals"] = {
  opening: /^# suites \d{1,9}$/,
  read(line) {
    const [, word, number] = /^# (pass|fail|cancelled|skipped|todo) (\d{1,9})$/.exec(line) ?? [];
    return countsOf([[number, word]]);
  },
};

/** A run ends with its totals, or with the failures that newer versions list after them. */
export const failedTail = /^([#ℹ] fail [1-9]|✖ failing tests:| +code: 'ERR_(ASSERTION|TEST_FAILURE)')/m;

export const fileAsTest = /\.[cm]?[jt]s$/;
