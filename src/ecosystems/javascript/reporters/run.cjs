// What the reporters share. They find the run's folder by their own place, since a workspace tool may drop variables.

const { appendFileSync, existsSync } = require("node:fs");
const { delimiter, join } = require("node:path");

const NESTED_RUN = "VOUCH_REPORTING";
const SHIMS = join(__dirname, "bin");

// Tests may fake the clock.
const { now } = Date;

/** A reporter must never break a run. */
function quietly(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Calls `see` with the receiver and the arguments before each call of a method, until the result is called. */
function spy(owner, name, see) {
  const original = owner[name];
  let isOn = true;
  function spied(...args) {
    if (isOn) quietly(() => see(this, args));
    return original.apply(this, args);
  }
  owner[name] = spied;
  return () => {
    isOn = false;
    if (owner[name] === spied) owner[name] = original;
  };
}

const isNested = () => Boolean(process.env[NESTED_RUN]);

/** Whether `node --test` has started this process for one of its files. */
const isFileOfRunner = () => Boolean(process.env.NODE_TEST_CONTEXT) && process.env[NESTED_RUN] === `${process.ppid}`;

const pathWithoutShims = () =>
  process.env.PATH.split(delimiter)
    .filter((entry) => entry !== SHIMS)
    .join(delimiter);

/** The shim takes itself off the PATH, so that a version manager cannot start it again in a loop. */
function keepShim() {
  if (existsSync(SHIMS)) process.env.PATH = SHIMS + delimiter + pathWithoutShims();
}

/** Marks this process as a runner, so that no process below it reports. */
function claim() {
  process.env[NESTED_RUN] = `${process.pid}`;
  if (process.env.PATH) process.env.PATH = pathWithoutShims();
}

/** Gives the tests the options that the user set. */
function leaveOptions() {
  const own = `--require ${JSON.stringify(join(__dirname, "preload.cjs"))}`;
  const rest = (process.env.NODE_OPTIONS ?? "").split(own).join("").trim();
  if (rest) process.env.NODE_OPTIONS = rest;
  else delete process.env.NODE_OPTIONS;
}

let reports = 0;

/** Begins the report of one run of a runner. Its events are written as the process exits, which ends the run. */
function beginReport(runner, version) {
  const file = join(__dirname, "..", "..", "results", `${now()}-${process.pid}-${reports++}.jsonl`);
  const write = (events) => appendFileSync(file, events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  const events = [];
  let isFinished = false;
  write([{ event: "begin", runner, version, at: now() }]);
  const close = () => {
    quietly(() => write(isFinished ? [...events, { event: "end", at: now() }] : events));
    isFinished = false;
    events.length = 0;
  };
  process.once("exit", close);
  return {
    test: (name, status, file, retried) =>
      events.push({ event: "test", name, status, file, retried: (status === "passed" && retried) || undefined }),
    failure: () => events.push({ event: "failure" }),
    replay: (what) => events.push({ event: "replay", what }),
    finish(hasFinished = true) {
      isFinished = hasFinished;
    },
    /** For a report that is begun while the process exits. */
    close,
  };
}

module.exports = { beginReport, claim, isFileOfRunner, isNested, keepShim, leaveOptions, quietly, spy };
