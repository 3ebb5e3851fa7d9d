// Every Node process of a run loads this first. It waits for a test runner to show itself, and has that report its tests.

const { EventEmitter } = require("node:events");
const Module = require("node:module");
const { Readable } = require("node:stream");
const { isMainThread } = require("node:worker_threads");
const { claim, isFileOfRunner, isNested, keepShim, quietly, spy } = require("./run.cjs");

const JEST_MODULE = /[\\/]@jest[\\/](core|test-result)[\\/]build[\\/](index|jest)\.js$/;

function awaitRunner() {
  // Vitest sets this variable as it starts. Where it is set already, only the program's name tells.
  const mayBeVitest = !process.env.VITEST || /vitest(\.mjs)?$/.test(process.argv[1]);
  const found = (watch) => {
    for (const stop of spies) stop();
    claim();
    watch();
  };
  const spies = [
    spy(process, "exit", (_, [status = process.exitCode]) => {
      const [, path] = process.argv;
      if (!status && !path.includes("node_modules")) require("./node-test.cjs").noteEarlyExit(path);
    }),
    // Another `--test-reporter` would clash with the user's, so the events are read on their way to the reporters.
    spy(Readable.prototype, "push", (stream, [message]) => {
      if (message && stream.constructor.name === "TestsStream" && !process.env.NODE_TEST_CONTEXT)
        found(() => require("./node-test.cjs").watch(stream, message));
    }),
    // Mocha's suites and runner are emitters, and so are parts of the server that Vitest starts.
    spy(EventEmitter, "init", (emitter) => {
      const { EVENT_FILE_PRE_REQUIRE, EVENT_TEST_PENDING } = emitter.constructor.constants ?? {};
      if (EVENT_FILE_PRE_REQUIRE || EVENT_TEST_PENDING) found(() => require("./mocha.cjs").watch(emitter));
      else if (mayBeVitest && process.env.VITEST) found(() => require("./vitest.cjs").watch());
    }),
  ];

  const { load } = Module.prototype;
  Module.prototype.load = function (...args) {
    const result = load.apply(this, args);
    if (JEST_MODULE.test(args[0])) quietly(() => require("./jest.cjs").watch(this, () => found(() => {})));
    return result;
  };
  keepShim();
}

quietly(() => {
  if (!isMainThread) return;
  if (isFileOfRunner()) require("./node-test.cjs").watchFile();
  else if (!isNested()) awaitRunner();
});
