import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import {
  NESTED_RUN,
  type RunnerEvent,
  type RunPlace,
  type RunSupport,
  type StartedRun,
} from "../interface/run-support.ts";
import { eventsInLog } from "./ctest-logs.ts";
import { eventsInReport } from "./googletest-reports.ts";

/** Flags that add code or define a macro. The macros that begin with `_` are the C library's own. */
const BENDING_FLAG = /(^|\s)(--?(include|imacros)|[-/]D\s*(?!_)\w|\/FI|@)|--(wrap|defsym)\b|-e\s|-Wp,-D(?!_)/;

/** False where C is only a part of a project that is tested in another language. */
const hasOwnTests = ({ files }: RunPlace) => files.some((path) => /test.*\.(c|cc|cpp|cxx)$/i.test(path));

const buildsAlike = (value: string, place: RunPlace) => !BENDING_FLAG.test(value) || !hasOwnTests(place);

export const buildsByTime = true;

export const variables: RunSupport["variables"] = [
  { name: /GTEST_FILTER|TESTBRIDGE_TEST_ONLY/, isHarmless: (value) => value === "*" },
  { name: /GTEST_(TOTAL_SHARDS|REPEAT)/, isHarmless: (value) => value === "1" },
  { name: /GTEST_(FLAGFILE|LIST_TESTS)/ },
  { name: /(C|CXX|CPP|LD)FLAGS/, isHarmless: buildsAlike },
  { name: /CMAKE_(TEST_LAUNCHER|CROSSCOMPILING_EMULATOR)/ },
  // Every other usual type of build defines NDEBUG, under which `assert` checks nothing.
  { name: /CMAKE_BUILD_TYPE/, isHarmless: (value, place) => /^debug$/i.test(value) || !hasOwnTests(place) },
  {
    name: /CC|CXX|CMAKE_(C|CXX)_COMPILER_LAUNCHER|CMAKE_TOOLCHAIN_FILE/,
    isHarmless: buildsAlike,
  },
  { name: /(A|L|M|T|UB)SAN_OPTIONS/, isHarmless: (value) => !/\bexitcode=0\b/.test(value) },
];

const usesCMake = ({ files }: RunPlace) => files.some((path) => basename(path) === "CMakeLists.txt");

const reportsOf = ({ folder }: StartedRun) => join(folder, "googletest");
const earlyExitFileOf = ({ folder }: StartedRun) => join(folder, "googletest-running");

export function prepare(run: StartedRun): void {
  if (!run.readsTests) return;
  mkdirSync(reportsOf(run));
  run.env.GTEST_OUTPUT ||= `xml:${reportsOf(run)}${sep}`;
  // GoogleTest makes this file when it starts, and removes it when it has finished.
  run.env.TEST_PREMATURE_EXIT_FILE ||= earlyExitFileOf(run);
  // CTest's log would not show that a program had begun its cases, and an early exit would pass.
  if (usesCMake(run)) delete run.env.GTEST_BRIEF;
  run.installReporters("c");
  run.shim("ctest", `[ -z "$${NESTED_RUN}" ] || exec ctest "$@"\n. "$folder/c/ctest.sh"`);
}

interface Log {
  path: string;
  began: number;
}

/** The logs that the shim has kept, each in a folder with the time at which its run began. */
function keptLogs({ folder }: StartedRun): Log[] {
  const runs = readdirSync(folder).filter((name) => name.startsWith("ctest."));
  return runs.flatMap((run) =>
    readdirSync(join(folder, run))
      .filter((name) => /^LastTest(_.*)?\.log$/.test(name))
      .map((name) => ({ path: join(folder, run, name), began: statSync(join(folder, run, "began")).mtimeMs }))
      .filter(({ path, began }) => statSync(path).mtimeMs >= began),
  );
}

/** The logs of runs that went round the shim, or whose folder a preset chose. */
function foundLogs(run: StartedRun, kept: readonly Log[]): Log[] {
  if (!usesCMake(run)) return [];
  const folders = ["", "*/", "*/*/", "*/*/*/", "*/*/*/*/"];
  const paths = run.written(folders.flatMap((start) => `${start}Testing/Temporary/LastTest{,_*}.log`));
  const keptFrom = kept.map(({ path }) =>
    unlessDiskFails(() => readFileSync(join(path, "..", "folder"), "utf8").trim()),
  );
  const logs = paths.map((path) => ({ path, build: resolve(path, "../../..") }));
  const builds = [...logs.map(({ build }) => build), ...keptFrom.flatMap((build) => build ?? [])];
  // A test may run CTest on a sample, in a folder below its own.
  const isNested = (build: string) => builds.some((other) => other !== build && pathWithin(other, build) !== undefined);
  const runBegan = statSync(join(run.folder, "c")).mtimeMs;
  const beginningOf = (path: string) => {
    // Where a file system keeps no time of birth, Node gives zero or the time of the last change.
    const { birthtimeMs, mtimeMs } = statSync(path);
    return birthtimeMs < mtimeMs ? Math.max(runBegan, birthtimeMs) : runBegan;
  };
  return logs
    .filter(({ build }) => !keptFrom.includes(build) && !isNested(build))
    .map(({ path }) => ({ path, began: beginningOf(path) }));
}

export async function collect(run: StartedRun): Promise<RunnerEvent[][]> {
  if (!run.readsTests) return [];
  const kept = keptLogs(run);
  const logs = [...kept, ...foundLogs(run, kept)];
  const isOutsideCTest = (file: string) => {
    const written = statSync(file).mtimeMs;
    return !logs.some(({ path, began }) => began <= written && written <= statSync(path).mtimeMs);
  };
  const reports = readdirSync(reportsOf(run)).map((name) => join(reportsOf(run), name));
  const hasExitedEarly = existsSync(earlyExitFileOf(run)) && isOutsideCTest(earlyExitFileOf(run));
  return [
    ...(await Promise.all(logs.map(({ path, began }) => eventsInLog(path, began)))),
    ...reports.filter(isOutsideCTest).map(eventsInReport),
    ...(hasExitedEarly
      ? [[{ event: "begin", runner: "GoogleTest", at: statSync(earlyExitFileOf(run)).mtimeMs } as const]]
      : []),
  ];
}

export function toolchain(place: RunPlace): string[][] {
  const isBuiltByHand =
    place.files.some((path) => /\.(c|cc|cpp|cxx)$/.test(path)) && /^g?make$/.test(place.argv[0] ?? "");
  if (!usesCMake(place) && !isBuiltByHand) return [];
  const compiler = [...(place.env.CC?.trim() || "cc").split(/\s+/), "--version"];
  return usesCMake(place) ? [["cmake", "--version"], compiler] : [compiler];
}
