// Reports the tests of node:test, under `node --test` and in a file that is run directly.

const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { Readable } = require("node:stream");
const { fileURLToPath } = require("node:url");
const { beginReport, hostTests, isHostingTests, quietly, spy } = require("./run.cjs");

const RUNNER = "node:test";

const isResult = (type) => type === "test:pass" || type === "test:fail";
const isMarked = (mark) => mark !== undefined && mark !== false;
const isLast = ({ type, data }) =>
  type === "test:diagnostic" && data.nesting === 0 && /^duration_ms /.test(data.message);

/** The runner makes a test of each file, and reports it if the file has no tests or fails outside them. */
const isFile = ({ nesting, name, file }) => nesting === 0 && resolve(name) === (file ?? name);

const importsRunner = (path) => /\b(from|require\(|import\()\s*["']node:test["']/.test(readFileSync(path, "utf8"));

function watch(stream, first) {
  const runsFiles = quietly(() => isFile(first.data));
  // A test may call `run()` on a sample. Tests that a file of another runner declares are the suite's.
  if (runsFiles && isHostingTests()) return;
  const report = beginReport(RUNNER, process.versions.node);
  // The files' own processes need the preload, for `watchFile`.
  if (!runsFiles) hostTests();

  function read(message) {
    if (isLast(message)) report.finish();
    if (!isResult(message.type)) return;
    const { name, file, skip, todo, details = {} } = message.data;
    const hasFailed = message.type === "test:fail" && !isMarked(todo);
    const path = file?.startsWith("file:") ? fileURLToPath(file) : file;
    if (details.passed_on_attempt !== undefined) report.replay("node --test-rerun-failures");

    if (details.type === "suite" || (hasFailed && isFile(message.data))) {
      if (hasFailed && details.error?.failureType !== "subtestsFailed") report.failure(path);
    } else if (hasFailed) report.test(name, "failed", path);
    else report.test(name, isMarked(skip) || isMarked(todo) ? "skipped" : "passed", path, details.attempt > 0);
  }
  read(first);
  spy(stream, "push", (_, [message]) => message && read(message));
}

/** The runner takes a file that exits with status 0 for a pass, whatever became of its tests. */
function watchFile() {
  hostTests();
  const [, path] = process.argv;
  let [queued, done, hasFailed, isFinished] = [0, 0, false, false];
  const stop = spy(Readable.prototype, "push", (stream, [first]) => {
    if (stream.constructor.name !== "TestsStream") return;
    stop();
    read(first);
    spy(stream, "push", (_, [message]) => message && read(message));
  });
  function read(message) {
    if (message.type === "test:enqueue") queued++;
    if (isResult(message.type)) done++;
    if (message.type === "test:fail" && !isMarked(message.data.todo)) hasFailed = true;
    if (isLast(message)) isFinished = true;
  }

  process.once("beforeExit", () => {
    isFinished = true;
  });
  process.once("exit", (status) =>
    quietly(() => {
      if (status !== 0) return;
      // A plain script of assertions may well end by exiting.
      const hasTestsLeft = () => (queued > 0 ? done < queued : importsRunner(path));
      if (!hasFailed && (isFinished || !hasTestsLeft())) return;
      const report = beginReport(RUNNER, process.versions.node);
      if (hasFailed) report.failure();
      report.close();
    }),
  );
}

/** For a program that was made to exit before any runner showed itself. A test file has then stopped early. */
function noteEarlyExit(path) {
  if (importsRunner(path)) beginReport(RUNNER, process.versions.node).close();
}

module.exports = { noteEarlyExit, watch, watchFile };
