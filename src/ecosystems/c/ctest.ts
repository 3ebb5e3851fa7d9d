import type { LineReader, LineRule } from "../interface/line-rules.ts";
import type { WatchedFile } from "../interface/watched-files.ts";
import { testCommands, testPresets } from "./cmake-settings.ts";

/** Under `--repeat`, a test has a line for each attempt, so only the totals and the list of those left out are counted. */
const oneTest: LineReader = ([, name = "", result = ""], tally) =>
  tally.name(name, result === "Passed" ? "passed" : /Skipped|Disabled/.test(result) ? "skipped" : "failed");

export const lines: LineRule[] = [
  [/^Test project \S/, (_, tally, runner) => tally.begin(runner)],
  [/^ *(?:\d+\/\d+)? +Test +#\d+: (.+?) \.* *(?:\*\*\*)?(Passed|(?<=\*\*\*).+?) +[\d.]+ sec$/, oneTest],
  [
    /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/,
    ([, failed = "0", all], tally, runner) => {
      tally.count(runner, { passed: Number(all) - Number(failed), failed: Number(failed) });
      tally.end(runner);
    },
  ],
  // The totals count a skipped test as passed, and a disabled one not at all.
  [
    /^\s+\d+ - .+ \((Skipped|Disabled)\)/,
    ([, why], tally, runner) => tally.count(runner, { passed: why === "Skipped" ? -1 : 0, skipped: 1 }),
  ],
  [
    /^No tests were found!!!$/,
    (_, tally, runner) => {
      tally.count(runner, {});
      tally.end(runner);
    },
  ],
];

export const settings: WatchedFile[] = [
  { path: /(^|\/)CMakeLists\.txt$|\.(cmake|ctest)(\.in)?$/, extract: testCommands },
  { path: /(^|\/)CMake(User)?Presets\.json$/, extract: testPresets },
];
