import { failureOutsideTests, type LineRule } from "../interface/line-rules.ts";
import type { Extract, WatchedFile } from "../interface/watched-files.ts";

export const lines: LineRule[] = [
  [
    /^(\d{1,9}) examples?, (\d{1,9}) failures?(?:, (\d{1,9}) pending)?(, \d+ errors? occurred outside of examples)?$/,
    ([, all, failed, skipped = 0, errors], tally, runner) => {
      const others = { failed: Number(failed), skipped: Number(skipped) };
      tally.count(runner, { passed: Number(all) - others.failed - others.skipped, ...others });
      if (errors) tally.failOutsideTests(runner);
    },
  ],
  [/^rspec '?\.\/\S+ # (.+)$/, ([, name = ""], tally) => tally.name(name, "failed")],
  [/^While loading .+ an `exit` \/ `raise SystemExit` occurred/, failureOutsideTests],
];

const COSMETIC =
  /(?<!\S)(-[bcw]|--(no-|force-)?colou?r|--(tty|backtrace|warnings)|(-f ?|-o ?|--(format|out|order|seed)[ =])\S+|(-p|--profile)([ =]\d+)?)(?!\S)/g;

const decidingOptions: Extract = (text) =>
  text
    .replace(/^\s*#.*/gm, "")
    .replace(COSMETIC, "")
    .match(/\S+/g) ?? undefined;

export const settings: WatchedFile[] = [{ path: /(^|\/)\.rspec$/, extract: decidingOptions }];
