// The guard finds the ways in which a change weakens the tests that were there before it.

import { dirname } from "node:path";
import { join } from "shlex";
import { type Concern, linesOf, type SourceLine } from "../../core/verdict/concern.ts";
import { anyOf, ecosystemOf, languageOf } from "../../ecosystems/index.ts";
import { plural, unique } from "../../util/text/text.ts";
import { type Content, changedPaths } from "../content/content.ts";
import { isTestPath, mayHoldInlineTests } from "../project/test-paths.ts";
import { bytePath, globsMatcher } from "../snapshot/byte-paths.ts";
import { compareCommentTests } from "./compare/comment-tests.ts";
import { codeOf, compareFile, inspectNewFile } from "./compare/compare.ts";
import { bounded, concernOf, differing, type Finding } from "./compare/finding.ts";
import { textAt } from "./compare/text-file.ts";
import { testsIn } from "./declared-tests.ts";
import { type FileMove, movesBetween } from "./file-moves.ts";
import { missingTests, type RunRecord } from "./missing-tests.ts";
import { compareScripts, isScriptOf, type Reach, reachOf, type ScriptFile } from "./scripts.ts";
import { compareSettings, extractorFor, loadWatched, type Watched, whole } from "./watched-settings.ts";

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
  const watched = await loadWatched();
  const watches = (path: string) => !isExempt(bytePath(path));
  const isTestFile = (path: string) =>
    isAdded(bytePath(path)) || (runsTests && isTestPath(path) && !extractorFor(watched, path));
  const guards = (path: string) => watches(path) && (isTestFile(path) || (runsTests && mayHoldInlineTests(path)));

  const concerns: Concern[] = [];
  const add = (path: string, findings: Finding[]) =>
    concerns.push(...findings.map((finding) => concernOf(path, finding)));
  const moves = await movesBetween(before, after, guards);
  for (const move of moves) add(move.to ?? move.from ?? "", await inspectMove(before, after, move, isTestFile));

  const others = changedPaths(before, after).filter(watches);
  const setUp = { watched, reach: await reachOfCheck(inspection, watched, others) };
  for (const path of others) add(path, await inspectSetUp(inspection, setUp, path, isTestFile(path)));

  if (run) {
    const paths = [...after.keys()].filter((path) => guards(path) && ecosystemOf(path)?.loadLanguage);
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

  const language = await languageOf(from);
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
    (path) => (folder === "." || path.startsWith(`${folder}/`)) && (isTestPath(path) || mayHoldInlineTests(path)),
  );
}

/** What the check's command leads to, through the project's own scripts and those of the files that changed. */
async function reachOfCheck(
  { before, after, argv }: Inspection,
  { scripts }: Watched,
  changed: readonly string[],
): Promise<Reach> {
  const files: ScriptFile[] = [];
  for (const format of scripts) {
    const paths = unique([...format.defaultFiles, ...changed.filter((path) => format.path.test(path))]);
    const versions = await Promise.all(paths.flatMap((path) => [textAt(before, path), textAt(after, path)]));
    files.push(...versions.flatMap((file) => (file ? { format, scripts: format.parse(file.text) } : [])));
  }
  return reachOf(join(argv), scripts, files);
}

const SETTINGS_FOLDER = new RegExp(`(^|/)${anyOf(({ files }) => files?.settingsFolders)}$`);

/** How a changed file that is no test bears on the tests: as a script, as settings, or as source that they call. */
async function inspectSetUp(
  { before, after, runsTests }: Inspection,
  { watched, reach }: { watched: Watched; reach: Reach },
  path: string,
  isTestFile: boolean,
): Promise<Finding[]> {
  const read = () => Promise.all([before, after].map(async (content) => (await textAt(content, path))?.text ?? null));
  if (!isTestFile && isScriptOf(path, reach.text)) {
    const [old = null, now = null] = await read();
    return compareSettings("the script that the check runs", whole, path, old, now);
  }

  const extract = runsTests ? extractorFor(watched, path) : undefined;
  const format = watched.scripts.find((format) => format.path.test(path));
  if (!extract && !format) {
    const language = runsTests && !isTestFile && before.has(path) ? await languageOf(path) : undefined;
    if (!language?.source) return [];
    const [old = [], now = []] = (await read()).map(linesOf);
    const readAtStart = async (file: string) => (await textAt(before, file))?.text ?? "";
    const examples = compareCommentTests(language, old, now);
    const areRun = examples.length > 0 && (await language.source.runsCommentTests(reach.text, readAtStart));
    return [...addedSkips(language.source.skipLine, old, now), ...(areRun ? examples : [])];
  }

  // The settings of a new package or of an example govern no test that was there.
  const folder = dirname(path).replace(SETTINGS_FOLDER, "") || ".";
  if (folder !== "." && !hasTestsUnder(before, folder)) return [];
  const [old = null, now = null] = await read();
  return [
    ...(format ? compareScripts(format, old ?? "", now ?? "", reach.names) : []),
    ...(extract ? await compareSettings("the test runner's configuration", extract, path, old, now) : []),
  ];
}

/** In some languages, source code can skip the test that calls it. */
function addedSkips(skipLine: RegExp, before: SourceLine[], after: SourceLine[]): Finding[] {
  const [old = [], now = []] = [before, after].map((lines) => lines.filter(({ text }) => skipLine.test(text)));
  const added = now.length > old.length ? differing(old, now).added : [];
  return added.length > 0 ? [{ message: "added code skips the tests that call it", removed: [], added }] : [];
}
