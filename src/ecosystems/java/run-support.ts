import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { unlessDiskFails } from "../../system/files/files.ts";
import { unique } from "../../util/text/text.ts";
import { appendOption, type RunnerEvent, type RunPlace, type StartedRun } from "../interface/run-support.ts";
import { readClassReport, withAttemptsMerged } from "./reports.ts";

export { variables } from "./variables.ts";

export const buildsByTime = true;

const POM = /(^|\/)pom\.xml$/;
const GRADLE_SCRIPT = /\.gradle(\.kts)?$/;

const MAVEN_CACHES = ["maven.build.cache", "develocity.cache.local", "develocity.cache.remote", "gradle.cache.local", "gradle.cache.remote"];

const textOf = (path: string) => unlessDiskFails(() => readFileSync(path, "utf8")) ?? "";

/** Globs for `tail` in each module. A module of Gradle's needs no script of its own. */
function inModules({ files }: RunPlace, script: RegExp, tail: string): string[] {
  const scripts = files.filter((path) => script.test(path));
  if (scripts.length === 0) return [];
  const sources = files.flatMap((path) => /^(.+?)\/src\//.exec(path)?.[1] ?? []);
  return unique([...scripts.map(posix.dirname), ...sources]).map((folder) => posix.join(escapePath(folder), tail));
}

/** Maven's compiler can leave the classes of deleted sources behind, and the tests would go on using them. */
function removeStaleClasses({ root, files }: RunPlace): void {
  for (const pom of files.filter((path) => POM.test(path))) {
    const module = join(root, dirname(pom));
    for (const [goal, output] of [["compile", "classes"], ["testCompile", "test-classes"]] as const) {
      const inputs = textOf(join(module, `target/maven-status/maven-compiler-plugin/${goal}/default-${goal}/inputFiles.lst`));
      if (inputs.match(/[^\r\n]+/g)?.some((path) => !existsSync(resolve(module, path))))
        unlessDiskFails(() => rmSync(join(module, "target", output), { recursive: true, force: true }));
    }
  }
}

export function prepare(run: StartedRun): void {
  const { root, env, files } = run;
  if (files.some((path) => POM.test(path))) {
    env.MAVEN_OPTS = appendOption(env.MAVEN_OPTS, MAVEN_CACHES.map((cache) => `-D${cache}.enabled=false`).join(" "));
    removeStaleClasses(run);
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
  const sources = Map.groupBy(
    files.filter((path) => /\.(java|kt|scala|groovy)$/.test(path)),
    (path) => basename(path).replace(/\.\w+$/, ""),
  );
  return (report, className) => {
    const stem = className.replace(/\$.*/, "").replaceAll(".", "/");
    const found = sources.get(posix.basename(stem))?.filter((path) => `/${path}`.includes(`/${stem}.`)) ?? [];
    const module = report.replace(/[^\\/]+[\\/](\w+-reports|test-results)[\\/].*$/, "src");
    return found.find((path) => join(root, path).startsWith(module)) ?? found[0];
  };
}

export async function collect(run: StartedRun): Promise<RunnerEvent[][]> {
  if (!run.readsTests) return [];
  const began = statSync(join(run.folder, "results")).birthtimeMs || statSync(run.folder).mtimeMs;
  const sourceOf = sourceFinder(run);

  async function runOf(runner: string, separator: string, globs: string[], mergesAttempts = () => false): Promise<RunnerEvent[][]> {
    const paths = globs.length > 0 ? run.written(globs) : [];
    if (paths.length === 0) return [];
    const reports: RunnerEvent[][] = [];
    const isMerged = mergesAttempts();
    for (const path of paths) {
      const report = await readClassReport(path, { separator, fileOf: (name) => sourceOf(path, name) });
      // A report that a cache has restored is a new file with an old date inside. That date may lack its milliseconds.
      if (report.began !== undefined && report.began < began - 1000)
        reports.push([{ event: "replay", what: `${runner} restored ${basename(path)}` }]);
      reports.push(isMerged ? withAttemptsMerged(report.events) : report.events);
    }
    // A fork that crashes writes no report, so what is printed after the last one must still be heard.
    const ended = paths.reduce((last, path) => Math.max(last, unlessDiskFails(() => statSync(path).mtimeMs) ?? 0), began);
    return [[{ event: "begin", runner, at: began }, ...reports.flat(), { event: "end", at: ended }]];
  }

  const retries = () =>
    run.files.some((path) => GRADLE_SCRIPT.test(path) && /test-retry|\b(testR|r)etry\s*[{.]/.test(textOf(join(run.root, path))));
  return [
    ...(await runOf("Maven", ".", inModules(run, POM, "*/{surefire,failsafe}-reports/**/TEST-*.xml"))),
    ...(await runOf("Gradle", " > ", inModules(run, GRADLE_SCRIPT, "build/test-results/**/TEST-*.xml"), retries)),
  ];
}

export function toolchain({ files, env: { JAVA_HOME } }: RunPlace): string[][] {
  const isBuilt = files.some((path) => !path.includes("/") && (POM.test(path) || GRADLE_SCRIPT.test(path)));
  return isBuilt ? [[JAVA_HOME ? join(JAVA_HOME, "bin", "java") : "java", "-version"]] : [];
}
