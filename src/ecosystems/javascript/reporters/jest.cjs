// Reports the tests of Jest as it adds up each file's results, which leaves its choice of reporters alone.

const { join } = require("node:path");
const { beginReport, hostTests, quietly } = require("./run.cjs");

const STATUSES = { passed: "passed", failed: "failed" };

/** The report of the call of `runCLI` that is under way. Jest's workers load the same modules, and have none. */
let current;

/** Jest's exports cannot be replaced, so its modules get a stand-in that inherits the others. */
const overriding = (loaded, methods) => Object.create(loaded, Object.getOwnPropertyDescriptors(methods));

function watchedCore(core, folder, onStart) {
  function begin({ listTests, showConfig, clearCache }) {
    if (listTests || showConfig || clearCache) return undefined;
    onStart();
    hostTests();
    const version = quietly(() => require(join(folder, "..", "package.json")).version);
    return beginReport("Jest", version);
  }
  return overriding(core, {
    async runCLI(...args) {
      const report = quietly(() => begin(args[0]));
      current = report;
      // What git calls changed, or what failed last time, is no part of the content that a pass stands for.
      if (report) args[0] = { ...args[0], all: true };
      try {
        const outcome = await core.runCLI(...args);
        const { success, numFailedTestSuites, wasInterrupted } = outcome?.results ?? {};
        if (success === false && numFailedTestSuites === 0) report?.failure();
        if (!wasInterrupted) report?.finish();
        return outcome;
      } finally {
        current = undefined;
      }
    },
  });
}

function watchedResults(results) {
  return overriding(results, {
    addResult(all, file) {
      if (current) quietly(() => addFile(current, file));
      return results.addResult(all, file);
    },
  });
}

function addFile(report, { testExecError, testFilePath, testResults }) {
  if (testExecError) report.failure(testFilePath);
  for (const { ancestorTitles, title, status, invocations } of testResults)
    report.test([...ancestorTitles, title].join(" › "), STATUSES[status] ?? "skipped", testFilePath, invocations > 1);
}

/** Call this with one of Jest's modules as soon as it has loaded. */
function watch(loaded, onStart) {
  if ("runCLI" in loaded.exports) loaded.exports = watchedCore(loaded.exports, loaded.path, onStart);
  else if ("addResult" in loaded.exports) loaded.exports = watchedResults(loaded.exports);
}

module.exports = { watch };
