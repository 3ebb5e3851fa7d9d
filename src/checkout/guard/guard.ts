import { basename, dirname } from "node:path";
import { join } from "shlex";
import type { Concern } from "../../core/concern.ts";
import { plural, unique } from "../../core/text.ts";
import { languageOf } from "../../ecosystems/index.ts";
import { python } from "../../ecosystems/python/language.ts";
import { type Content, changedPaths } from "../content/content.ts";
import { isTestPath } from "../project/test-paths.ts";
import { bytePath, globsMatcher } from "../snapshot/byte-paths.ts";
import { compareCommentTests } from "./compare/comment-tests.ts";
import { codeOf, compareFile, inspectNewFile } from "./compare/compare.ts";
import { bounded, concernOf, differing, type Finding, linesOf } from "./compare/finding.ts";
import { testsIn } from "./declared-tests.ts";
import { type FileMove, movesBetween, textAt } from "./file-moves.ts";
import { missingTests, type RunRecord } from "./missing-tests.ts";
import { compareDefinitions, isMakefile, isScriptOf, reachedFrom, rulesOf, scriptsOf } from "./scripts.ts";
import { compareSettings, extractorFor, whole } from "./watched-settings.ts";

export interface Inspection {
  /** What the task started from, with what has been merged in since. */
  before: Content;
  after: Content;
  argv: readonly string[];
  /** Whether the check runs tests. Any other check has only its scripts and its `guard` paths watched. */
  runsTests: boolean;
  /** The check's `guard` key: more paths to watch, and with `!` paths not to. */
  globs: readonly string[];
  /** What the run reported, where that could be read. */
  run?: RunRecord | undefined;
}

/** Every way in which `after` asks less of the code than `before` did. */
export async function findWeakenedTests(inspection: Inspection): Promise<Concern[]> {
  const { before, after, runsTests, globs, run } = inspection;
  const isAdded = globsMatcher(globs.filter((glob) => !glob.startsWith("!")));
  const isExempt = globsMatcher(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  const watches = (path: string) => !isExempt(bytePath(path));
  const isTestFile = (path: string) =>
    isAdded(bytePath(path)) || (runsTests && isTestPath(path) && !extractorFor(path));
  const guards = (path: string) => watches(path) && (isTestFile(path) || (runsTests && path.endsWith(".rs")));

  const concerns: Concern[] = [];
  const add = (path: string, findings: Finding[]) =>
    concerns.push(...findings.map((finding) => concernOf(path, finding)));
  const moves = await movesBetween(before, after, guards);
  for (const move of moves) add(move.to ?? move.from ?? "", await inspectMove(before, after, move, isTestFile));

  const others = changedPaths(before, after).filter(watches);
  const command = await commandOf(inspection, others);
  for (const path of others) add(path, await inspectSetUp(inspection, path, command, isTestFile(path)));

  if (run) {
    const paths = [...after.keys()].filter((path) => guards(path) && languageOf(path));
    concerns.push(...(await missingTests({ before, after, paths, moves, ...run })));
  }
  return bounded(concerns);
}

async function inspectMove(
  before: Content,
  after: Content,
  { from, to }: FileMove,
  isTestFile: (path: string) => boolean,
): Promise<Finding[]> {
  const now = to === undefined ? null : await textAt(after, to);
  if (from === undefined) return now ? inspectNewFile(now, hasTestsUnder(before, dirname(now.path))) : [];
  const old = await textAt(before, from);
  const [oldId, newId] = [before.get(from)?.id, after.get(to ?? "")?.id];
  if (old && now) return compareFile(old, now, isTestFile(from));
  if (oldId === newId) return [];

  const language = languageOf(from);
  const code = old && language ? await codeOf(old, language, isTestFile(from)) : undefined;
  if (code?.statements.length === 0) return [];
  const tests = (await testsIn(before, from)).length;
  const what = tests > 0 ? `a file with ${plural(tests, "test")}` : "a test file";
  const removed = code
    ? code.statements.flatMap(({ firstLine, lastLine }) => code.lines.slice(firstLine - 1, lastLine))
    : linesOf(old?.text ?? null);
  const message = to === undefined ? `${what} was removed` : `${what} was changed, and is binary or too large to show`;
  return [{ message, removed: unique(removed), added: [], identity: [oldId, newId ?? null] }];
}

function hasTestsUnder(content: Content, folder: string): boolean {
  return [...content.keys()].some(
    (path) => (folder === "." || path.startsWith(`${folder}/`)) && (isTestPath(path) || path.endsWith(".rs")),
  );
}

type Command = ReturnType<typeof reachedFrom> & { runsDoctests: boolean };

/** What the check's command leads to, through the project's own scripts and those of the files that changed. */
async function commandOf({ before, after, argv }: Inspection, changed: readonly string[]): Promise<Command> {
  const paths = unique(["package.json", "Makefile", "makefile", "GNUmakefile", ...changed]);
  const read = async (wanted: (path: string) => boolean) => {
    const files = await Promise.all(
      paths.filter(wanted).flatMap((path) => [textAt(before, path), textAt(after, path)]),
    );
    return files.flatMap((file) => file?.text ?? []);
  };
  const reached = reachedFrom(
    join(argv),
    (await read((path) => basename(path) === "package.json")).map(scriptsOf),
    (await read(isMakefile)).map(rulesOf),
  );
  const settings = changed.some((path) => path.endsWith(".py")) ? await pytestSettings(before) : "";
  return { ...reached, runsDoctests: /doctest/.test(reached.text + settings) };
}

/** How a changed file that is no test bears on the tests: as a script, as settings, or with tests of its own. */
async function inspectSetUp(
  { before, after, runsTests }: Inspection,
  path: string,
  command: Command,
  isTestFile: boolean,
): Promise<Finding[]> {
  const extract = runsTests ? extractorFor(path) : undefined;
  const isPackage = basename(path) === "package.json";
  const isScript = !isTestFile && isScriptOf(path, command.text);
  const isPython = runsTests && !isTestFile && path.endsWith(".py") && before.has(path);
  if (!extract && !isPackage && !isMakefile(path) && !isScript && !isPython) return [];
  // A new package's settings, or an example's, govern no test that was there.
  const folder = dirname(path).replace(/(^|\/)\.(cargo|config)$/, "") || ".";
  const governsTests = folder === "." || hasTestsUnder(before, folder);
  const [old = null, now = null] = await Promise.all(
    [before, after].map(async (content) => (await textAt(content, path))?.text ?? null),
  );

  if (isScript) return compareSettings("the script that the check runs", whole, path, old, now);
  if (isPython && !extract) return inspectPythonSource(old, now, command.runsDoctests);
  if (!governsTests) return [];
  return [
    ...(isPackage ? compareDefinitions("script", scriptsOf(old ?? ""), scriptsOf(now ?? ""), command.names) : []),
    ...(isMakefile(path) ? compareDefinitions("rule", rulesOf(old ?? ""), rulesOf(now ?? ""), command.names) : []),
    ...(extract ? await compareSettings("the test runner's configuration", extract, path, old, now) : []),
  ];
}

async function pytestSettings(content: Content): Promise<string> {
  const files = await Promise.all(
    ["pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"].map((path) => textAt(content, path)),
  );
  return files.map((file) => file?.text.match(/--doctest-modules/)?.[0] ?? "").join("");
}

/** Python source can skip the test that calls it, and can hold tests in its docstrings. */
function inspectPythonSource(before: string | null, after: string | null, hasDoctests: boolean): Finding[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const skips = (lines: typeof old) =>
    lines.filter(({ text }) => /^[^#"']*(\bpytest\.(skip|xfail)\(|\braise [\w.]*SkipTest\b)/.test(text));
  const added = skips(now).length > skips(old).length ? differing(skips(old), skips(now)).added : [];
  return [
    ...(added.length > 0 ? [{ message: "added code skips the tests that call it", removed: [], added }] : []),
    ...(hasDoctests ? compareCommentTests(python, old, now) : []),
  ];
}
