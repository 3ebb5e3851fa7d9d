import { rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, posix, resolve } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import { unique } from "../../util/text/text.ts";
import { appendOption, type RunnerEvent, type RunPlace, type StartedRun } from "../interface/run-support.ts";
import { GRADLE_REPORTS, GRADLE_RETRIES, narrowsTests } from "./gradle.ts";
import { readClassReport, withAttemptsMerged } from "./reports.ts";
import { removeStaleOutput } from "./stale-output.ts";

export { variables } from "./variables.ts";

export const buildsByTime = true;

const POM = /(^|\/)pom\.xml$/;
const GRADLE_SCRIPT = /\.gradle(\.kts)?$/;

/** An empty file in the run's folder, whose time is that of the run's start. */
const STARTED = "java-started";

const MAVEN_CACHES = [
  "maven.build.cache",
  "develocity.cache.local",
  "develocity.cache.remote",
  "gradle.cache.local",
  "gradle.cache.remote",
];

/** Globs for `tail` in each module. A module of Gradle's needs no script of its own. */
function inModules({ files }: RunPlace, script: RegExp, tail: string): string[] {
  // A project among a module's test sources is a sample that a test builds, and may be meant to fail.
  const scripts = files.filter((path) => script.test(path) && !/(^|\/)src\/(it|test|\w+Test)\//.test(path));
  if (scripts.length === 0) return [];
  const sources = files.flatMap((path) => /^(.+?)\/src\//.exec(path)?.[1] ?? []);
  return unique([...scripts.map(posix.dirname), ...sources]).map((folder) => posix.join(escapePath(folder), tail));
}

export function prepare(run: StartedRun): void {
  const { root, env, files } = run;
  writeFileSync(join(run.folder, STARTED), "");
  if (files.some((path) => POM.test(path))) {
    env.MAVEN_OPTS = appendOption(env.MAVEN_OPTS, MAVEN_CACHES.map((cache) => `-D${cache}.enabled=false`).join(" "));
    for (const module of files.filter((path) => POM.test(path)).map((pom) => pom.replace(/pom\.xml$/, ""))) {
      const own = files.filter((path) => path.startsWith(module)).map((path) => path.slice(module.length));
      removeStaleOutput(join(root, module), own);
    }
  }
  if (run.readsTests && files.some((path) => GRADLE_SCRIPT.test(path))) {
    // No variable makes Gradle run a task again, and its wrapper cannot be given a flag. Lacking its results does.
    env.GRADLE_OPTS = appendOption(env.GRADLE_OPTS, "-Dorg.gradle.caching=false");
    const results = inModules(run, GRADLE_SCRIPT, "build/test-results/*/binary/*");
    for (const path of globSync(results, { cwd: root, absolute: true })) unlessDiskFails(() => rmSync(path));
  }
}

/** Finds the source of a class by its package's path, in the module of its report if several have one. */
function sourceFinder({ root, files }: RunPlace): (report: string, className: string) => string | undefined {
  const sources = new Map<string, string[]>();
  for (const path of files) {
    const name = /([^/]+)\.(java|kt|scala|groovy)$/.exec(path)?.[1];
    if (name) sources.set(name, [...(sources.get(name) ?? []), path]);
  }
  return (report, className) => {
    const stem = className.replace(/\$.*/, "").replaceAll(".", "/");
    const found = sources.get(posix.basename(stem))?.filter((path) => `/${path}`.includes(`/${stem}.`)) ?? [];
    const module = report.replace(/[^\\/]+[\\/](\w+-reports|test-results)[\\/].*$/, "src");
    return found.find((path) => join(root, path).startsWith(module)) ?? found[0];
  };
}

interface BuildTool {
  runner: string;
  separator: string;
  script: RegExp;
  /** A glob from a module's folder. */
  reports: string;
  /** How long after its last report it may still print what that report tells better. */
  printsForMs: number;
  /** Matches a script which has failed tests tried again and listed once for each attempt. */
  retries?: RegExp;
}

const BUILD_TOOLS: BuildTool[] = [
  // A fork that crashes writes no report, so what Maven prints after the last one must be heard.
  {
    runner: "Maven",
    separator: ".",
    script: POM,
    reports: "*/{surefire,failsafe}-reports/**/TEST-*.xml",
    printsForMs: 0,
  },
  {
    runner: "Gradle",
    separator: " > ",
    script: GRADLE_SCRIPT,
    reports: GRADLE_REPORTS,
    printsForMs: 2000,
    retries: GRADLE_RETRIES,
  },
];

async function eventsOf(
  run: StartedRun,
  { runner, separator, script, reports, printsForMs, retries }: BuildTool,
): Promise<RunnerEvent[]> {
  const globs = inModules(run, script, reports);
  const paths = globs.length > 0 ? run.written(globs) : [];
  if (paths.length === 0) return [];
  const began = statSync(join(run.folder, STARTED)).mtimeMs;
  const sourceOf = sourceFinder(run);
  const isRetried =
    retries && run.files.some((path) => script.test(path) && retries.test(textOrEmpty(join(run.root, path))));
  const events: RunnerEvent[][] = [[{ event: "begin", runner, at: began }]];
  let ended = began;
  for (const path of paths) {
    const report = await readClassReport(path, { separator, fileOf: (name) => sourceOf(path, name) });
    // A report that a cache has restored is a new file with an old date inside. That date may lack its milliseconds.
    if (report.began !== undefined && report.began < began - 1000)
      events.push([{ event: "replay", what: `${runner} restored ${basename(path)}` }]);
    events.push(isRetried ? withAttemptsMerged(report.events) : report.events);
    ended = Math.max(ended, unlessDiskFails(() => statSync(path).mtimeMs) ?? 0);
  }
  return [...events.flat(), { event: "end", at: ended + printsForMs }];
}

export async function collect(run: StartedRun): Promise<RunnerEvent[][]> {
  return run.readsTests ? Promise.all(BUILD_TOOLS.map((tool) => eventsOf(run, tool))) : [];
}

/** Gradle applies the init scripts in its user's folder to every build. */
export function narrowingSettings({ cwd, argv, env, files }: RunPlace): string[] {
  if (!files.some((path) => GRADLE_SCRIPT.test(path)) || basename(argv[0] ?? "").startsWith("mvn")) return [];
  const home = resolve(cwd, env.GRADLE_USER_HOME || join(env.HOME ?? homedir(), ".gradle"));
  const scripts = globSync("{init,init.d/*}.gradle{,.kts}", { cwd: home, absolute: true });
  return scripts.filter((path) => narrowsTests(textOrEmpty(path)));
}

export function toolchain({ files, env: { JAVA_HOME } }: RunPlace): string[][] {
  const isBuilt = files.some((path) => !path.includes("/") && (POM.test(path) || GRADLE_SCRIPT.test(path)));
  return isBuilt ? [[JAVA_HOME ? join(JAVA_HOME, "bin", "java") : "java", "-version"]] : [];
}
