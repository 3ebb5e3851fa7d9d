import { type LineRule, nameThenStatus, runStart, statusThenName, testFile, totals } from "../interface/line-rules.ts";
import { type Extract, keys, plainLines, tomlTable, type WatchedFile } from "../interface/watched-files.ts";

export const lines: LineRule[] = [
  [/^=+ test session starts =+$/, runStart],
  [/^(?:=+ )?(no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in \d+\.\d+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/, totals],
  [/^!+ (_pytest\.outcomes\.Exit|KeyboardInterrupt)\b/, (_, tally) => tally.cutShort("pytest was stopped early")],
  [/^(\S+\.py::.+?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b/, nameThenStatus],
  [/^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS) (\S+\.py(?:::\S+)?)/, statusThenName],
  [/^(\S+\.py) [.sxXFE]+/, testFile],
];

const pytestSections: Extract = (text) =>
  text
    .split(/^(?=\[)/m)
    .filter((section) => /^\[(tool:)?pytest\]/.test(section))
    .flatMap(plainLines)
    .join("\n") || undefined;

export const settings: WatchedFile[] = [
  { path: /(^|\/)\.?pytest\.(ini|toml)$/ },
  { path: /(^|\/)pyproject\.toml$/, extract: keys(tomlTable, "tool.pytest") },
  { path: /(^|\/)(setup\.cfg|tox\.ini)$/, extract: pytestSections },
];
