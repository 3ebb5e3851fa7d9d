// Reports the tests of Vitest. `--reporter` would replace the user's reporters, so this listens to what they are told.

const { readdirSync, realpathSync } = require("node:fs");
const { dirname, join, relative, sep } = require("node:path");
const { pathToFileURL } = require("node:url");
const { beginReport, hostTests, quietly, spy } = require("./run.cjs");

const STATUSES = { pass: "passed", fail: "failed" };

function watch() {
  hostTests();
  const paths = [quietly(() => realpathSync(process.argv[1])), process.cwd()].filter(Boolean);
  const manifest = require.resolve("vitest/package.json", { paths });
  const { version } = require(manifest);
  const reports = new Map();

  function hear(vitest, [event]) {
    if (vitest.mode === "benchmark") return;
    if (!reports.has(vitest)) {
      hostTests();
      reports.set(vitest, beginReport("Vitest", version));
      // What git calls changed is no part of the content that a pass stands for.
      vitest.config.changed = false;
    }
    const report = reports.get(vitest);
    // Some versions send both of these.
    if (!report || (event !== "onFinished" && event !== "onTestRunEnd")) return;
    reports.set(vitest, undefined);
    for (const file of vitest.state.getFiles())
      addTasks(report, file, file.filepath, [relative(vitest.config.root, file.filepath).split(sep).join("/")]);
    if (!vitest.config.dangerouslyIgnoreUnhandledErrors)
      for (const error of vitest.state.getUnhandledErrors()) report.failure(error?.VITEST_TEST_PATH);
    if (vitest.config.mergeReports) report.replay("vitest --merge-reports");
    report.finish();
  }

  listen(join(dirname(manifest), "dist"), hear).catch(() => {});
}

/** Vitest has loaded its modules already, so importing them gives the very classes that it uses. */
async function listen(dist, hear) {
  const load = (...path) => import(pathToFileURL(join(dist, ...path)).href);
  const chunks = quietly(() => readdirSync(join(dist, "chunks"))) ?? [];
  for (const chunk of chunks.filter((name) => /^cli-api\..*\.js$/.test(name))) {
    const Vitest = Object.values(await load("chunks", chunk)).find((value) => value?.name === "Vitest");
    if (Vitest) return void spy(Vitest.prototype, "report", hear);
  }
  // Older versions hide that class, but show its instance to the sequencer before any test runs.
  const stop = spy((await load("node.js")).BaseSequencer.prototype, "sort", ({ ctx }) => {
    stop();
    hear(ctx, []);
    spy(ctx, "report", hear);
  });
}

function addTasks(report, { tasks, result }, file, names) {
  if (result?.state === "fail" && result.errors?.length > 0) report.failure(file);
  for (const task of tasks) {
    const own = [...names, task.name];
    if (task.tasks) addTasks(report, task, file, own);
    else report.test(own.join(" > "), STATUSES[task.result?.state] ?? "skipped", file, task.result?.retryCount > 0);
  }
}

module.exports = { watch };
