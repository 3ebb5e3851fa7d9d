import { type LineReader, type LineRule, runStart } from "../interface/line-rules.ts";

const totals: LineReader = ([, all, failures, errors, skips], tally, runner) => {
  const [failed, skipped] = [Number(failures) + Number(errors), Number(skips)];
  tally.count(runner, { passed: Number(all) - failed - skipped, failed, skipped });
  tally.end(runner);
};

/** With -v, skipped tests are listed like failures, after each has been named with its mark. */
const listedTest: LineReader = ([, owner, name], tally) => {
  if (!tally.names.has(`${owner}#${name}`)) tally.name(`${owner}#${name}`, "failed");
};

const oneTest: LineReader = ([, owner, name, mark], tally) =>
  tally.name(`${owner}#${name}`, mark === "." ? "passed" : mark === "S" ? "skipped" : "failed");

export const lines: LineRule[] = [
  [/^# Running:$/, runStart],
  // minitest-reporters says "tests".
  [/^(\d{1,9}) (?:runs|tests), \d+ assertions, (\d{1,9}) failures, (\d{1,9}) errors, (\d{1,9}) skips$/, totals],
  [/^([^#]{1,300}(?:#[^#]{1,300})??)#(?=test_)(?:test_\d{4}_)?(.+) = \d+\.\d+ s = ([.SFE])$/, oneTest],
  [/^([A-Z][\w:]*)#(?=test_)(?:test_\d{4}_)?(.+?)(?: \[\S+:\d+\]):$/, listedTest],
];
