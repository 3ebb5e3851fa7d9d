// Reports the tests of Mocha, by listening to its runner as its own reporters do.

const { EventEmitter } = require("node:events");
const { beginReport, hostTests, isHostingTests, quietly, spy } = require("./run.cjs");

const version = () =>
  quietly(() => require(require.resolve("mocha/package.json", { paths: [process.argv[1], process.cwd()] })).version);

/** The report of the run whose files are loading or whose tests are running. */
let current;
let isRunning = false;

function failIfNotLoaded(status) {
  if (!current || isRunning || status === 0) return;
  current.failure();
  current.finish();
}

function begin() {
  hostTests();
  current = beginReport("Mocha", version());
}

function listen(runner, report) {
  spy(runner, "emit", (_, [event, test]) => {
    const add = (status) => report.test(test.fullTitle(), status, test.file, test.currentRetry?.() > 0);
    if (event === "pass") add(runner._opts?.dryRun ? "skipped" : "passed");
    else if (event === "pending") add("skipped");
    else if (event === "fail" && test.type === "test") add("failed");
    else if (event === "fail") report.failure(test.file);
    else if (event === "end") {
      if (current === report) [current, isRunning] = [undefined, false];
      report.finish();
    }
  });
}

function meet(emitter) {
  // A runner that a test makes is not the suite's.
  if (!emitter.constructor.constants?.EVENT_TEST_PENDING || (current ? isRunning : isHostingTests())) return;
  if (!current) begin();
  isRunning = true;
  listen(emitter, current);
}

/** `first` is the root suite, which Mocha makes before it loads the test files. In older versions it is the runner. */
function watch(first) {
  process.prependOnceListener("exit", failIfNotLoaded);
  begin();
  meet(first);
  spy(EventEmitter, "init", meet);
}

module.exports = { watch };
