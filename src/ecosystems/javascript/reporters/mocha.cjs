// Reports the tests of Mocha, by listening to its runner as its own reporters do.

const { EventEmitter } = require("node:events");
const { beginReport, leaveOptions, quietly, spy } = require("./run.cjs");

const version = () =>
  quietly(() => require(require.resolve("mocha/package.json", { paths: [process.argv[1], process.cwd()] })).version);

/** `first` is the root suite, which Mocha makes before it loads the test files. In older versions it is the runner. */
function watch(first) {
  leaveOptions();
  let [hasRun, isRunning] = [false, false];
  process.once("exit", (status) => {
    if (hasRun || status === 0) return;
    // A file did not load.
    report.failure();
    report.finish();
  });
  const report = beginReport("Mocha", version());

  function hear(runner, [event, test]) {
    const add = (status) => report.test(test.fullTitle(), status, test.file, test.currentRetry?.() > 0);
    if (event === "pass") add(runner._opts?.dryRun ? "skipped" : "passed");
    else if (event === "pending") add("skipped");
    else if (event === "fail" && test.type === "test") add("failed");
    else if (event === "fail") report.failure();
    else if (event === "end") {
      isRunning = false;
      report.finish();
    }
  }
  function meet(emitter) {
    // A runner that a test makes is not the suite's.
    if (isRunning || !emitter.constructor.constants?.EVENT_TEST_PENDING) return;
    [hasRun, isRunning] = [true, true];
    report.finish(false);
    spy(emitter, "emit", hear);
  }
  meet(first);
  spy(EventEmitter, "init", meet);
}

module.exports = { watch };
