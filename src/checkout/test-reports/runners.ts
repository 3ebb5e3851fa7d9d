import type { Counts, Tally, TestStatus } from "../../ecosystems/interface/tally.ts";

// What each runner prints, as patterns for whole lines. Counts come from a runner's own totals, which tests'
// output rarely imitates; the lines about single tests give only names. test/fixtures/reports has real samples.

type Rule = [pattern: RegExp, read: (match: string[], tally: Tally) => void];

const STATUS_WORDS: Record<TestStatus, string> = {
  passed: "pass passed passing ok xpassed xpass ✓ ✔ √",
  failed: "fail failed failing failures error errors cancelled ✖ ✕ × ✗",
  skipped: "skip skipped pending todo ignored xfailed xfail ○ ↓ ﹣ ✎",
};

const STATUS_OF = new Map(
  Object.entries(STATUS_WORDS).flatMap(([status, words]) =>
    words.split(" ").map((word) => [word, status as TestStatus]),
  ),
);

const statusOf = (word = "") => STATUS_OF.get(word.toLowerCase());

function countsOf(pairs: (string | undefined)[][]): Counts {
  const counts: Counts = {};
  for (const [number, word] of pairs) {
    const status = statusOf(word);
    if (status) counts[status] = (counts[status] ?? 0) + Number(number);
  }
  return counts;
}

/** Reads "2 passed, 1 failed" and the like, from the first group. */
const totals =
  (runner: string): Rule[1] =>
  ([, text = ""], tally) => {
    tally.count(runner, countsOf([...text.matchAll(/(\d{1,9}) ([a-z]+)/g)].map(([, number, word]) => [number, word])));
    tally.end(runner);
  };

const begins =
  (runner: string): Rule[1] =>
  (_, tally) =>
    tally.begin(runner);
const broke =
  (runner: string): Rule[1] =>
  (_, tally) =>
    tally.broke(runner);
const nameThenStatus: Rule[1] = ([, name = "", word], tally) => tally.name(name, statusOf(word) ?? "passed");
const statusThenName: Rule[1] = ([, word, name = ""], tally) => tally.name(name, statusOf(word) ?? "passed");
const file: Rule[1] = ([, path = ""], tally) => tally.file(path);

const javascript: Rule[] = [
  [
    /^ℹ (pass|fail|cancelled|skipped|todo) (\d{1,9})$/,
    ([, word, number], tally) => tally.count("node:test", countsOf([[number, word]])),
  ],

  [/^ ?RUN {2}v\d/, begins("Vitest")],
  [/^ {2,}Tests {2}(\d.* \(\d+\)|no tests)$/, totals("Vitest")],
  [/^(No test files found), exiting/, totals("Vitest")],
  [/^ *(?:Test Files {2}\d+ failed|Errors {2}\d+ errors?$)/, broke("Vitest")],
  [/^ [✓❯↓] (?:\|\S+\| | \S+ {2})?(\S+) \(\d+ tests?\b/, file],

  [/^Tests: +(.*\d+ total)$/, totals("Jest")],
  [/^(No tests found)(?:, exiting|$)/, totals("Jest")],
  [/^Test Suites: +\d+ failed/, broke("Jest")],
  [/^ ?(?:PASS|FAIL) {1,2}(\S+\.\w+)(?: \(.*\))?$/, file],

  [/^ {2}(\d+ passing) \(\d+\w+\)$/, totals("Mocha")],
  [/^ {2}(\d+ (?:pending|failing))$/, totals("Mocha")],
  [/^ {2,}(?:(-)|\d+\)) (.+)$/, ([, pending, name = ""], tally) => tally.name(name, pending ? "skipped" : "failed")],

  [/^bun test v\d/, begins("Bun")],
  [/^ +(\d+ (?:pass|fail|skip|todo))$/, totals("Bun")],
  [/^\((pass|fail|skip|todo)\) (.+?)(?: \[[\d.]+m?s\])?$/, statusThenName],

  [
    /^ *([✓✔√✖✕×✗○↓﹣✎]) (?:skipped |todo )?(?!failing tests:)(.+?)(?: \([\d.]+ ?m?s\)| \d+ms)?( # (?:SKIP|TODO).*)?$/,
    ([, mark, name = "", directive], tally) => tally.name(name, directive ? "skipped" : (statusOf(mark) ?? "passed")),
  ],
];

const python: Rule[] = [
  [/^=+ test session starts =+$/, begins("pytest")],
  [
    /^(?:=+ )?(no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in \d+\.\d+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/,
    totals("pytest"),
  ],
  [/^(\S+\.py::.+?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b/, nameThenStatus],
  [/^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS) (\S+\.py(?:::\S+)?)/, statusThenName],
  [/^(\S+\.py) [.sxXFE]+/, file],

  [/^Ran (\d{1,9}) tests? in [\d.]+s$/, ([, number], tally) => tally.count("unittest", { passed: Number(number) })],
  [
    /^(?:OK|FAILED|NO TESTS RAN) \(((?:[a-z ]+=\d{1,9}(?:, )?)+)\)$/,
    ([, details = ""], tally) => {
      const pairs = details
        .replace("expected failures", "skipped")
        .replace("unexpected successes", "failed")
        .split(", ");
      const { failed = 0, skipped = 0 } = countsOf(pairs.map((pair) => pair.split("=").reverse()));
      tally.count("unittest", { passed: -failed - skipped, failed, skipped });
    },
  ],
  [/^(\w+) \([\w.]+\) \.\.\. (ok|FAIL|ERROR|skipped)\b/, nameThenStatus],
  [/^(FAIL|ERROR): (\w+) \([\w.]+\)/, statusThenName],
];

const rust: Rule[] = [
  [/^running \d+ tests?$/, begins("cargo test")],
  [/^test result: \w+\. (\d+ passed; \d+ failed; \d+ ignored);/, totals("cargo test")],
  [/^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/, nameThenStatus],
  [/^error: could not compile /, broke("cargo test")],
];

function goTest(word: string | undefined, name: string, tally: Tally): void {
  const status = statusOf(word) ?? "passed";
  tally.count("go test", { [status]: 1 });
  tally.name(name, status);
}

const go: Rule[] = [
  [/^ *--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/, ([, word, name = ""], tally) => goTest(word, name, tally)],
  [
    /^\{"Time":.*?"Action":"(pass|fail|skip)",.*?"Test":"((?:[^"\\]|\\.)*)"/,
    ([, word, name = ""], tally) => goTest(word, name, tally),
  ],
  [/^FAIL\t\S+|^\{"Time":.*?"Action":"fail"/, broke("go test")],
  [/^(?:testing: warning: no tests to run$|\? +\t\S+\t\[no test files\]$)/, (_, tally) => tally.count("go test", {})],
];

const RULES = [...javascript, ...python, ...rust, ...go];

/** Matches a line that some rule reads. It turns most output away in one step. */
export const RUNNER_LINE = new RegExp(RULES.map(({ 0: { source } }) => source).join("|"));

export function readRunnerLine(line: string, tally: Tally): void {
  const [pattern, read] = RULES.find(([pattern]) => pattern.test(line)) ?? [];
  read?.(pattern?.exec(line) ?? [], tally);
}

/** Go prints `ok` for each package whatever happened, and `PASS` before it only under -v and if its tests ran to their end. */
export class GoPackages {
  #passed = false;

  static readonly LINE = /^PASS$|^ok {2}\t\S+\t/;

  read(line: string, tally: Tally): void {
    if (line !== "PASS" && !this.#passed && !line.endsWith("[no tests to run]")) {
      tally.flaw(`go test named no tests for ${line.split("\t")[1]}: it needs -v, or the package exited early`);
    }
    this.#passed = line === "PASS";
  }
}
