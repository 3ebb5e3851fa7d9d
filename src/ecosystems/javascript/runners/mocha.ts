import { type LineRule, totals } from "../../interface/line-rules.ts";
import type { WatchedFile } from "../../interface/watched-files.ts";
import { checkMark, packageKey } from "./common.ts";

export const lines: LineRule[] = [
  [/^ {2}(\d+ passing) \(\d+\w+\)$/, totals],
  [/^ {2}(\d+ (?:pending|failing))$/, totals],
  [/^ {2,}(?:(-)|\d+\)) (.+)$/, ([, pending, name = ""], tally) => tally.name(name, pending ? "skipped" : "failed")],
  checkMark,
];

export const settings: WatchedFile[] = [{ path: /(^|\/)(\.mocharc(\.\w+)?|mocha\.opts)$/ }, packageKey("mocha")];
