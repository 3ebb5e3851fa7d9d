import {
  failureOutsideTests,
  type LineReader,
  type LineRule,
  type LineSequence,
  testStatusOf,
} from "../interface/line-rules.ts";

/** Go prints no totals, so each test is counted as it is named. */
const oneTest: LineReader = ([, word, name = ""], tally, runner) => {
  const status = testStatusOf(word) ?? "passed";
  tally.count(runner, { [status]: 1 });
  tally.name(name, status);
};

export const lines: LineRule[] = [
  [/^ *--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/, oneTest],
  // A result may follow output that lacks a final newline.
  [/(?<=[^\s"])--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/, oneTest],
  [/^\{"Time":.*?"Action":"(pass|fail|skip)",.*?"Test":"((?:[^"\\]|\\.)*)"/, oneTest],
  [/^FAIL\t\S+|^\{"Time":.*?"Action":"fail"/, failureOutsideTests],
  [
    /^(?:testing: warning: no tests to run$|\? +\t\S+\t\[no test files\]$)/,
    (_, tally, runner) => tally.count(runner, {}),
  ],
];

/**
 * Go prints `ok` for a package even if it exited early. `PASS` precedes it only under -v, when the tests all finished.
 */
export const sequence: LineSequence = {
  pattern: /^PASS$|^ok {2}\t\S+\t/,
  begin(tally) {
    let followsPass = false;
    return (line) => {
      if (line !== "PASS" && !followsPass && !line.endsWith("[no tests to run]"))
        tally.invalidate(`go test named no tests for ${line.split("\t")[1]}: it needs -v, or the package exited early`);
      followsPass = line === "PASS";
    };
  },
};
