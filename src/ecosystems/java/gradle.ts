import type { LineReader, LineRule } from "../interface/line-rules.ts";
import { testStatusOf } from "../interface/line-rules.ts";
import { type Extract, linesLike, type WatchedFile } from "../interface/watched-files.ts";
import { decidingOptions } from "./variables.ts";

/** A glob from a module's folder. */
export const GRADLE_REPORTS = "build/test-results/**/TEST-*.xml";

/** Matches a script that has failed tests tried again. */
export const GRADLE_RETRIES = /test-retry|\b(testR|r)etry\s*[{.]/;

const totals: LineReader = ([, all, failures = 0, skips = 0], tally, runner) => {
  const [failed, skipped] = [Number(failures), Number(skips)];
  tally.count(runner, { passed: Number(all) - failed - skipped, failed, skipped });
};

// Gradle prints totals only after a failure. A run that passes is known by its reports.
export const lines: LineRule[] = [
  [/^(\d{1,9}) tests? completed(?:, (\d{1,9}) failed)?(?:, (\d{1,9}) skipped)?$/, totals],
  [
    /^([A-Za-z][\w.$]* > .+?)(?:\(\))? (PASSED|FAILED|SKIPPED)$/,
    ([, name = "", word], tally) => tally.name(name, testStatusOf(word) ?? "passed"),
  ],
];

const COMMENT_OR_STRING = /("""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[\s\S]*?\*\//g;
const TOKEN = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[^\s]|\n/g;

/** Each statement of a script, after the heads of the blocks that it lies in. */
function statementsOf(script: string): string[][] {
  const [statements, heads]: [string[][], string[]] = [[], []];
  let [text, brackets] = ["", 0];
  for (const token of `${script.replace(COMMENT_OR_STRING, "$1")}\n`.match(TOKEN) ?? []) {
    if (token === "(" || token === "[") brackets++;
    if (token === ")" || token === "]") brackets = Math.max(0, brackets - 1);
    if (token === "\n" && (brackets > 0 || text.endsWith(","))) continue;
    if (!/^[{};\n]$/.test(token)) {
      text += token.replace(/^'(.*)'$/, '"$1"');
      continue;
    }
    if (token === "{") heads.push(text);
    else if (text) statements.push([...heads, text]);
    if (token === "}") heads.pop();
    [text, brackets] = ["", 0];
  }
  return statements;
}

/** Names a test task, a test suite or the tests' source set. Words have lost the spaces between them. */
const ABOUT_TESTS = /(^|[.("<:])(test|\w*[a-z]Test|Test|testing|compileTest\w+)($|[.)">,(:])|excludedTaskNames/;

const IRRELEVANT =
  /^(dependencies|plugins|buildscript|repositories|configurations|testLogging|reports|jacoco\w*|(after|before)(Suite|Test)|(max|min)HeapSize|maxParallelForks|forkEvery|finalizedBy|dependsOn|(should|must)RunAfter|description|group|import|println|logger)/;

/** Picks tasks by a rule and not by a name, so that it may reach the tests without naming them. */
const ANY_TASKS =
  /tasks\.(configureEach|all|each|forEach|matching|findAll|filter|whenTaskAdded|named\(?\.)|taskGraph|allTasks|(^|\.)\.(configureEach|all|each|forEach)\b/;

const TURNS_OFF = /enabled=|setEnabled|onlyIf|actions(=|\.clear)|setActions|StopExecutionException|ignoreFailures/i;

const isAboutTests = (statement: string[]) =>
  statement.some((part) => ABOUT_TESTS.test(part)) ||
  (ANY_TASKS.test(statement.join(".")) && TURNS_OFF.test(statement.join()));

const isDeciding = (statement: string[]) =>
  isAboutTests(statement) &&
  !statement.some((part) => IRRELEVANT.test(part.replace(/^(tasks\.)?(test|check)\./, ""))) &&
  !isHarmlessJvmOption(statement.at(-1) ?? "");

const isHarmlessJvmOption = (text: string) =>
  text.startsWith("jvmArgs") &&
  decidingOptions(text.replace(/^jvmArgs|listOf|[()[\],]|\+?=(?=[["l])/g, " ")).length === 0;

const testSettings: Extract = (text) => {
  const found = statementsOf(text).filter(isDeciding);
  return found.length > 0 ? found.map((statement) => statement.join(" ")).sort() : undefined;
};

const NARROWS =
  /(in|ex)clude|filter|enabled|onlyIf|ignoreFailures|dryRun|failOnNo|testClassesDirs|srcDirs|scanForTestClasses/i;

/** Whether a script chooses among the tests, or lets them fail. */
export const narrowsTests = (script: string): boolean =>
  statementsOf(script).some((statement) => isDeciding(statement) && NARROWS.test(statement.join(" ")));

export const settings: WatchedFile[] = [
  { path: /\.gradle(\.kts)?$/, extract: testSettings },
  { path: /(^|\/)gradle\.properties$/, extract: linesLike(/^(?![^=]*version)[^=]*(test|junit)[^=]*=/i) },
];
