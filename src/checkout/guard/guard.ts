// The guard finds the ways in which a change weakens the tests that were there before it, or games them.

import { dirname } from "node:path";
import { join } from "shlex";
import { type Concern, linesOf, type SourceLine } from "../../core/verdict/concern.ts";
import { anyPattern, ecosystemOf, languageOf } from "../../ecosystems/index.ts";
import { plural, unique } from "../../util/text/text.ts";
import { changedPaths, type FileTree } from "../content/content.ts";
import { isTestPath, mayHoldInlineTests } from "../project/test-paths.ts";
import { bytePath, globsMatcher } from "../snapshot/byte-paths.ts";
import { compareCommentTests } from "./compare/comment-tests.ts";
import { compareFile, inspectNewFile, parseTests } from "./compare/compare.ts";
import { textAt } from "./compare/file-version.ts";
import { concernOf, differingLines, type GuardFinding, withRemovalsPlaced } from "./compare/finding.ts";
import { testsIn } from "./declared-tests.ts";
import { type FileMove, movesBetween } from "./file-moves.ts";
import { missingTests, type RunRecord } from "./missing-tests.ts";
import type { CacheFolder } from "./remembered/remembered.ts";
import { compareScripts, isScriptOf, type Reach, reachOf, type ScriptFile } from "./scripts.ts";
import { StandInFinder } from "./stand-ins.ts";
import {
  compareSettings,
  extractorFor,
  extractWhole,
  loadWatchedFiles,
  type WatchedFiles,
} from "./watched-settings.ts";

export interface GuardInput {
  before: FileTree;
  after: FileTree;
  argv: readonly string[];
  /** Whether the check runs tests. For any other check, only its scripts and its `guard` paths are watched. */
  runsTests: boolean;
  /** The check's `guard` key: more paths to watch or, with `!`, paths to exempt. */
  globs: readonly string[];
  /** What the run reported, if its output could be read. */
  run?: RunRecord | undefined;
  cache?: CacheFolder;
}

/** Finds every way in which the tests of `after` ask less of the code than those of `before`. */
export async function findWeakenedTests(input: GuardInput): Promise<Concern[]> {
  const { before, after, runsTests, globs, run } = input;
  const isAdded = globsMatcher(globs.filter((glob) => !glob.startsWith("!")));
  const isExempt = globsMatcher(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  const watched = await loadWatchedFiles();
  const watches = (path: string) => !isExempt(bytePath(path));
  const isTestFile = (path: string) =>
    isAdded(bytePath(path)) || (runsTests && isTestPath(path) && !extractorFor(watched, path));
  const guards = (path: string) => watches(path) && (isTestFile(path) || (runsTests && mayHoldInlineTests(path)));

  const concerns: Concern[] = [];
  const add = async (path: string, findings: GuardFinding[], oldPath = path) => {
    const read = async () =>
      [await textAt(before, oldPath), await textAt(after, path)].map((file) => file?.text ?? null);
    concerns.push(...(await withRemovalsPlaced(findings, read)).map((finding) => concernOf(path, finding)));
  };
  const moves = await movesBetween(before, after, guards);
  const others = changedPaths(before, after).filter(watches);
  const setUp = { watched, reach: await reachOfCheck(input, watched, others) };
  const standIns = runsTests ? new StandInFinder(before, after, setUp.reach.text) : undefined;
  for (const move of moves) {
    const findings = [...(await inspectMove(input, move, isTestFile)), ...((await standIns?.inspect(move)) ?? [])];
    await add(move.to ?? move.from ?? "", findings, move.from);
  }
  for (const path of others) await add(path, await inspectSetUp(input, setUp, path, isTestFile(path)));
  const sources = runsTests ? others.filter((path) => !isTestFile(path)) : [];
  if (sources.some((path) => ecosystemOf(path)?.loadSourceRules)) {
    const { findGamingSource } = await import("./source/source.ts");
    concerns.push(...(await findGamingSource(before, after, sources, input.cache)));
  }

  if (run) {
    const paths = [...after.keys()].filter((path) => guards(path) && ecosystemOf(path)?.loadLanguage);
    concerns.push(...(await missingTests({ before, after, paths, moves, watches, ...run }, concerns)));
  }
  return concerns;
}

async function inspectMove(
  { before, after, cache }: GuardInput,
  { from, to }: FileMove,
  isTestFile: (path: string) => boolean,
): Promise<GuardFinding[]> {
  const now = to === undefined ? null : await textAt(after, to);
  if (from === undefined) return now ? inspectNewFile(now, hasTestsUnder(before, dirname(now.path)), cache) : [];
  const old = await textAt(before, from);
  const [oldId, newId] = [before.get(from)?.id, after.get(to ?? "")?.id];
  if (old && now) return compareFile(old, now, isTestFile(from), cache);
  if (oldId === newId) return [];

  const language = await languageOf(from);
  const code = old && language ? await parseTests(old, language, isTestFile(from)) : undefined;
  if (code?.statements.length === 0) return [];
  const tests = (await testsIn(before, from)).length;
  const what = tests > 0 ? `a file with ${plural(tests, "test")}` : "a test file";
  const removed = code
    ? code.statements.flatMap(({ firstLine, lastLine }) => code.lines.slice(firstLine - 1, lastLine))
    : linesOf(old?.text ?? null);
  const message = to === undefined ? `${what} was removed` : `${what} was changed, and is binary or too large to show`;
  return [{ message, removed: unique(removed), added: [], identity: [oldId, newId ?? null] }];
}

function hasTestsUnder(content: FileTree, folder: string): boolean {
  return [...content.keys()].some(
    (path) => (folder === "." || path.startsWith(`${folder}/`)) && (isTestPath(path) || mayHoldInlineTests(path)),
  );
}

/** Follows the check's command through the scripts in the project's top files and in the files that changed. */
async function reachOfCheck(
  { before, after, argv }: GuardInput,
  { scripts }: WatchedFiles,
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

const SETTINGS_FOLDER = new RegExp(`(^|/)${anyPattern(({ files }) => files?.settingsFolders)}$`);

/** Finds how a changed file affects the tests indirectly: as a script, as settings, or as source that they call. */
async function inspectSetUp(
  { before, after, runsTests }: GuardInput,
  { watched, reach }: { watched: WatchedFiles; reach: Reach },
  path: string,
  isTestFile: boolean,
): Promise<GuardFinding[]> {
  const read = () => Promise.all([before, after].map(async (content) => (await textAt(content, path))?.text ?? null));
  if (!isTestFile && isScriptOf(path, reach.text)) {
    const [old = null, now = null] = await read();
    return compareSettings("the script that the check runs", extractWhole, path, old, now);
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

  // The settings of a new package or of an example apply to no existing test.
  const folder = dirname(path).replace(SETTINGS_FOLDER, "") || ".";
  if (folder !== "." && !hasTestsUnder(before, folder)) return [];
  const [old = null, now = null] = await read();
  return [
    ...(format ? compareScripts(format, old ?? "", now ?? "", reach.names) : []),
    ...(extract ? await compareSettings("the test runner's configuration", extract, path, old, now) : []),
  ];
}

/** In some languages, source code can skip the test that calls it. */
function addedSkips(skipLine: RegExp | undefined, before: SourceLine[], after: SourceLine[]): GuardFinding[] {
  const [old = [], now = []] = [before, after].map((lines) => lines.filter(({ text }) => skipLine?.test(text)));
  const added = now.length > old.length ? differingLines(old, now).added : [];
  return added.length > 0 ? [{ message: "added code skips the tests that call it", removed: [], added }] : [];
}
