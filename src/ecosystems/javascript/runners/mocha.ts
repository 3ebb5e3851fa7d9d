import { type LineRule, type LineSequence, totals } from "../../interface/line-rules.ts";
import { Tally } from "../../interface/tally.ts";
import type { WatchedFile } from "../../interface/watched-files.ts";
import { checkMark, packageKey } from "./common.ts";

export const lines: LineRule[] = [
  [/^ {2}(\d+ passing) \(\d+\w+\)$/, totals],
  [/^ {2}(\d+ (?:pending|failing))$/, totals],
  checkMark,
];

/** Many programs print such lists. They name tests only once Mocha's totals have shown whose they are. */
export const sequence: LineSequence = {
  pattern: /^ {2,}(?:-|\d+\)) .|^ {2}\d+ passing \(\d+\w+\)$/,
  isLoose: true,
  begin(tally) {
    let listed = new Tally();
    return (line) => {
      const [, pending, name] = /^ +(?:(-)|\d+\)) (.+)/.exec(line) ?? [];
      if (name) listed.name(name, pending ? "skipped" : "failed");
      else if (listed !== tally) {
        for (const test of listed.tests) tally.name(test.name, test.status);
        listed = tally;
      }
    };
  },
};

export const settings: WatchedFile[] = [{ path: /(^|\/)(\.mocharc(\.\w+)?|mocha\.opts)$/ }, packageKey("mocha")];
