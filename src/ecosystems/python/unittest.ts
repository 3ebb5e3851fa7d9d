import { countsOf, type LineRule, type LineSequence, nameThenStatus, statusThenName } from "../interface/line-rules.ts";

const RUNNER = "unittest";

export const lines: LineRule[] = [
  [/^(\w+) \([\w.]+\) \.\.\. (ok|FAIL|ERROR|skipped)\b/, nameThenStatus],
  [/^(FAIL|ERROR): (\w+) \([\w.]+\)/, statusThenName],
];

/**
 * The last line counts skipped classes and subtests, which "Ran N tests" leaves out. So the difference may be too low,
 * and the passes that were shown, by name or as dots, correct it.
 */
export const sequence: LineSequence = {
  pattern: /^[.sxuEF]+$|^Ran \d{1,9} tests? in [\d.]+s$|^(OK|FAILED|NO TESTS RAN) \(([a-z ]+=\d{1,9}(, )?)+\)$/,
  begin(tally) {
    let [ran, dots, shown, namedBefore] = [0, 0, 0, 0];
    return (line) => {
      const details = /\((.*)\)/.exec(line)?.[1];
      if (line.startsWith("Ran ")) {
        ran = Number.parseInt(line.slice("Ran ".length), 10);
        shown = Math.min(ran, Math.max(dots, tally.namedPasses - namedBefore));
        [dots, namedBefore] = [0, tally.namedPasses];
        tally.count(RUNNER, { passed: ran });
      } else if (details) {
        const pairs = details.replace("expected failures", "skipped").replace("unexpected successes", "failed");
        const { failed = 0, skipped = 0 } = countsOf(pairs.split(", ").map((pair) => pair.split("=").reverse()));
        tally.count(RUNNER, { passed: Math.max(shown, ran - failed - skipped) - ran, failed, skipped });
        [ran, shown] = [0, 0];
      } else dots = line.split(".").length - 1;
    };
  },
};
