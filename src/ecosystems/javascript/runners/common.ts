import { type LineRule, testStatusOf } from "../../interface/line-rules.ts";
import { jsonTable, keys, type WatchedFile } from "../../interface/watched-files.ts";

/** Most runners print a test as a check mark or a cross, and then its name. */
export const checkMark: LineRule = [
  /^ *([✓✔√✖✕×✗○↓﹣✎]) (?:skipped |todo )?(?!failing tests:)(.+?)(?: \([\d.]+ ?m?s\)| \d+ms)?( # (?:SKIP|TODO).*)?$/,
  ([, mark, name = "", directive], tally) => tally.name(name, directive ? "skipped" : (testStatusOf(mark) ?? "passed")),
];

/** A runner's own key in package.json. */
export const packageKey = (key: string): WatchedFile => ({
  path: /(^|\/)package\.json$/,
  extract: keys(jsonTable, key),
});
