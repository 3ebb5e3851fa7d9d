// Every Node process of a run loads this first. It waits for test runners to show themselves, and has them report their tests.

const { EventEmitter } = require("node:events");
const { existsSync } = require("node:fs");
const Module = require("node:module");
const { join } = require("node:path");
const { Readable } = require("node:stream");
const { isMainThread } = require("node:worker_threads");
const { isFileOfRunner, isHostingTests, isNested, keepShim, quietly, spy } = require("./run.cjs");

const JEST_MODULE = /[\\/]@jest[\\/](core|test-result)[\\/]build[\\/](index|jest)\.js$/;

function awaitRunners() {
  // Vitest sets this variable as it starts. Where it is set already, only the program's name tells.
  const mayBeVitest = !process.env.VITEST || /vitest(\.mjs)?$/.test(process.argv[1]);
  const onRunner = spy(process, "exit", (_, [status = process.exitCode]) => {
    const [, path] = process.argv;
    if (!status && !path.includes("node_modules")) require("./node-test.cjs").noteEarlyExit(path);
  });

  // Another `--test-reporter` would clash with the user's, so the events are read on their way to the reporters.
  const streams = new WeakSet();
  spy(Readable.prototype, "push", (stream, [message]) => {
    if (!message || stream.constructor.name !== "TestsStream" || process.env.NODE_TEST_CONTEXT) return;
    if (streams.has(stream)) return;
    streams.add(stream);
    onRunner();
    require("./node-test.cjs").watch(stream, message);
  });

  // Mocha's suites and runner are emitters, and so are parts of the server that Vitest starts.
  const watched = new Set();
  spy(EventEmitter, "init", (emitter) => {
    if (isHostingTests()) return;
    const { EVENT_FILE_PRE_REQUIRE, EVENT_TEST_PENDING } = emitter.constructor.constants ?? {};
    const isMocha = EVENT_FILE_PRE_REQUIRE || EVENT_TEST_PENDING;
    const reporter = isMocha ? "./mocha.cjs" : mayBeVitest && process.env.VITEST && "./vitest.cjs";
    // Once attached, each of these finds its runner's later runs itself.
    if (!reporter || watched.has(reporter)) return;
    watched.add(reporter);
    onRunner();
    require(reporter).watch(emitter);
  });

  const { load } = Module.prototype;
  Module.prototype.load = function (...args) {
    const result = load.apply(this, args);
    if (JEST_MODULE.test(args[0])) quietly(() => require("./jest.cjs").watch(this, onRunner));
    return result;
  };
  keepShim();
}

if (existsSync(join(__dirname, "worktrees.json"))) require("./hide-worktrees.cjs");
if (existsSync(join(__dirname, "coverage.json"))) quietly(() => require("./coverage/watch.cjs"));

quietly(() => {
  if (!isMainThread) return;
  if (isFileOfRunner()) require("./node-test.cjs").watchFile();
  else if (!isNested()) awaitRunners();
});
