import { type LineReader, type LineRule, runStart, totals } from "../interface/line-rules.ts";
import type { WatchedFile } from "../interface/watched-files.ts";

/** A failed attempt is not named, since a later one may pass. The binary's name is left out, as Cargo leaves it out. */
const oneTest: LineReader = ([, attempt, word, name = ""], tally) => {
  if (word === "PASS" || word === "LEAK") tally.name(name, "passed", { retried: attempt !== undefined });
  else if (attempt === undefined) tally.name(name, word === "SKIP" ? "skipped" : "failed");
};

export const lines: LineRule[] = [
  [/^ +Starting \d+ tests? across \d+ binar/, runStart],
  [/^ +(TRY \d+ )?(PASS|LEAK|SKIP|FAIL|TIMEOUT|ABORT|SIG[A-Z]+) \[[ \d.s]+\] (?:\(.*?\) )?\S+ (\S+)$/, oneTest],
  [/^ +Summary \[[ \d.s]+\] [\d/]+ tests? run: (.*)/, totals],
];

export const settings: WatchedFile[] = [{ path: /(^|\/)nextest\.toml$/ }];
