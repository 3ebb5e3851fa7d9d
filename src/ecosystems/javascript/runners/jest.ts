import { failureOutsideTests, type LineRule, testFile, totals } from "../../interface/line-rules.ts";
import type { WatchedFile } from "../../interface/watched-files.ts";
import { checkMark, packageKey } from "./common.ts";

export const lines: LineRule[] = [
  [/^Tests: +(.*\d+ total)$/, totals],
  [/^(No tests found)(?:, exiting|$)/, totals],
  [/^Test Suites: +\d+ failed/, failureOutsideTests],
  [/^ ?(?:PASS|FAIL) {1,2}(\S+\.\w+)(?: \(.*\))?$/, testFile],
  checkMark,
];

export const settings: WatchedFile[] = [{ path: /(^|\/)jest\.conf(ig)?(\.[\w-]+)+$/ }, packageKey("jest")];
