import { failureOutsideTests, type LineRule, type LineSequence } from "../interface/line-rules.ts";
import type { Extract, WatchedFile } from "../interface/watched-files.ts";

const TOTALS =
  /^(\d{1,9}) examples?, (\d{1,9}) failures?(?:, (\d{1,9}) pending)?(, \d+ errors? occurred outside of examples)?$/;

export const lines: LineRule[] = [
  [
    TOTALS,
    ([, all, failed, skipped = 0, errors], tally, runner) => {
      const others = { failed: Number(failed), skipped: Number(skipped) };
      tally.count(runner, { passed: Number(all) - others.failed - others.skipped, ...others });
      if (errors) tally.failOutsideTests(runner);
    },
  ],
  [/^rspec '?\.\/\S+ # (.+)$/, ([, name = ""], tally) => tally.name(name, "failed")],
  [/^While loading .+ an `exit` \/ `raise SystemExit` occurred/, failureOutsideTests],
];

const MARKS = /^[.*F]+$/;

/**
 * Pending and failed examples are listed in the same form, under different headings. And the totals count an example
 * that exits as passed, but the progress line has no mark for it.
 */
export const sequence: LineSequence = {
  pattern: new RegExp(`^F*[.*]|^F+$|^Pending: \\(|^Failures:$|^ {2}\\d+\\) .|${TOTALS.source}`),
  isLoose: true,
  begin(tally) {
    let [isPending, progressLines, marks] = [false, 0, 0];
    return (line) => {
      const [listed, examples] = [/^ +\d+\) (.+)/.exec(line)?.[1], TOTALS.exec(line)?.[1]];
      if (listed) {
        if (isPending) tally.name(listed, "skipped");
      } else if (examples) {
        // What examples print breaks the progress line up, and then its marks cannot be counted.
        if (progressLines === 1 && marks > 0 && marks === Number(examples) - 1)
          tally.cutShort("RSpec stopped before the end of an example");
        [isPending, progressLines, marks] = [false, 0, 0];
      } else if (/^(Pending|Failures):/.test(line)) isPending = line.startsWith("Pending");
      else [progressLines, marks] = [progressLines + 1, MARKS.test(line) ? line.length : 0];
    };
  },
};

const COSMETIC =
  /(?<!\S)(-[bcw]|--(no-|force-)?colou?r|--(tty|backtrace|warnings)|(-f ?|-o ?|--(format|out|order|seed)[ =])\S+|(-p|--profile)([ =]\d+)?)(?!\S)/g;

const decidingOptions: Extract = (text) =>
  text
    .replace(/^\s*#.*/gm, "")
    .replace(COSMETIC, "")
    .match(/\S+/g) ?? undefined;

export const settings: WatchedFile[] = [{ path: /(^|\/)\.rspec$/, extract: decidingOptions }];
