import { countsOf, type LineRule, nameThenStatus, statusThenName } from "../interface/line-rules.ts";

export const lines: LineRule[] = [
  [/^Ran (\d{1,9}) tests? in [\d.]+s$/, ([, number], tally, runner) => tally.count(runner, { passed: Number(number) })],
  [
    /^(?:OK|FAILED|NO TESTS RAN) \(((?:[a-z ]+=\d{1,9}(?:, )?)+)\)$/,
    ([, details = ""], tally, runner) => {
      const pairs = details
        .replace("expected failures", "skipped")
        .replace("unexpected successes", "failed")
        .split(", ");
      const { failed = 0, skipped = 0 } = countsOf(pairs.map((pair) => pair.split("=").reverse()));
      tally.count(runner, { passed: -failed - skipped, failed, skipped });
    },
  ],
  [/^(\w+) \([\w.]+\) \.\.\. (ok|FAIL|ERROR|skipped)\b/, nameThenStatus],
  [/^(FAIL|ERROR): (\w+) \([\w.]+\)/, statusThenName],
];
