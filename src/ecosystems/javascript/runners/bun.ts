import { type LineRule, runStart, statusThenName, totals } from "../../interface/line-rules.ts";
import { keys, tomlTable, type WatchedFile } from "../../interface/watched-files.ts";
import { checkMark } from "./common.ts";

export const lines: LineRule[] = [
  [/^bun test v\d/, runStart],
  [/^ +(\d+ (?:pass|fail|skip|todo))$/, totals],
  [/^\((pass|fail|skip|todo)\) (.+?)(?: \[[\d.]+m?s\])?$/, statusThenName],
  checkMark,
];

export const settings: WatchedFile[] = [{ path: /(^|\/)bunfig\.toml$/, extract: keys(tomlTable, "test") }];
