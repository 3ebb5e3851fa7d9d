import type { LineRule } from "../interface/line-rules.ts";

const STATUS = { PASS: "passed", FAIL: "failed", IGNORE: "skipped" } as const;

export const lines: LineRule[] = [
  [
    /^\S+\.(?:c|cc|cpp):\d+:(\w+):(PASS|FAIL|IGNORE)\b/,
    ([, name = "", word], tally) => tally.name(name, STATUS[word as keyof typeof STATUS]),
  ],
  [
    /^(\d+) Tests (\d+) Failures (\d+) Ignored ?$/,
    (match, tally, runner) => {
      const [, all = 0, failed = 0, skipped = 0] = match.map(Number);
      tally.count(runner, { passed: all - failed - skipped, failed, skipped });
    },
  ],
];
