import { failureOutsideTests, type LineRule, runStart, testFile, totals } from "../../interface/line-rules.ts";
import type { WatchedFile } from "../../interface/watched-files.ts";

import { checkMark, packageKey } from "./common.ts";

export const lines: LineRule[] = [
  [/^ ?RUN {2}v\d/, runStart],
  [/^ {2,}Tests {2}(\d.* \(\d+\)|no tests)$/, totals],
  [/^(No test files found), exiting/, totals],
  [/^ *(?:Test Files {2}\d+ failed|Errors {2}\d+ errors?$)/, failureOutsideTests],
  [/^ [✓❯↓] (?:\|\S+\| | \S+ {2})?(\S+) \(\d+ tests?\b/, testFile],
  checkMark,
];

export const settings: WatchedFile[] = [
  { path: /(^|\/)vitest\.(config|workspace|projects)(\.[\w-]+)+$/ },
  packageKey("vitest"),
];
