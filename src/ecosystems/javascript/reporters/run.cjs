// What the reporters share. They find the run's folder by their own place, since a workspace tool may drop variables.

const { appendFileSync, existsSync, realpathSync } = require("node:fs");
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

const OWN_OPTION = `--require ${JSON.stringify(join(__dirname, "preload.cjs"))}`;

const usersOptions = () => (process.env.NODE_OPTIONS ?? "").split(OWN_OPTION).join("").trim();

/** The reports whose runners have not finished. */
const atWork = new Set();
let hostsTests = false;

/** Marks this process as a runner, so that no process below it reports. */
function claim() {
  process.env[NESTED_RUN] = `${process.pid}`;
  if (process.env.PATH) process.env.PATH = pathWithoutShims();
}

/** For a runner whose tests may run in this process. They get the options that the user set. */
function hostTests() {
  claim();
  hostsTests = true;
  if (usersOptions()) process.env.NODE_OPTIONS = usersOptions();
  else delete process.env.NODE_OPTIONS;
}

/** Whether a runner that starts now in this process may have been started by a test. */
const isHostingTests = () => hostsTests;

/** The program that has called a runner may go on to another, which is as much a part of the suite. */
function release() {
  hostsTests = false;
  delete process.env[NESTED_RUN];
  process.env.NODE_OPTIONS = `${usersOptions()} ${OWN_OPTION}`.trim();
  keepShim();
}

/**
 * For how long after a runner has finished the output may still be its tests', which Jest holds back for 100 ms. An installed
 * program is the runner's own to its end, while a script of the project may go on to a runner that cannot be asked.
 */
const outputLag = () => (quietly(() => realpathSync(process.argv[1]).includes("node_modules")) ? Infinity : 150);

const unwritten = [];
let reports = 0;

function writeReports() {
  for (const write of unwritten.splice(0)) quietly(write);
}

/** Begins the report of one run of a runner. Its events are written as the process exits, since it can fail until then. */
function beginReport(runner, version) {
  const file = join(__dirname, "..", "..", "results", `${now()}-${process.pid}-${reports++}.jsonl`);
  const write = (events) => appendFileSync(file, events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  const events = [];
  const lag = outputLag();
  let finishedAt;
  write([{ event: "begin", runner, version, at: now() }]);
  if (unwritten.length === 0) process.once("exit", writeReports);
  unwritten.push(() =>
    write(finishedAt === undefined ? events : [...events, { event: "end", at: Math.min(now(), finishedAt + lag) }]),
  );
  const report = {
    test: (name, status, file, retried) =>
      events.push({ event: "test", name, status, file, retried: (status === "passed" && retried) || undefined }),
    failure: (file) => events.push({ event: "failure", file: file || undefined }),
    replay: (what) => events.push({ event: "replay", what }),
    finish() {
      finishedAt = now();
      if (atWork.delete(report) && atWork.size === 0) quietly(release);
    },
    /** For a report that is begun while the process exits. */
    close: writeReports,
  };
  atWork.add(report);
  claim();
  return report;
}

module.exports = { beginReport, hostTests, isFileOfRunner, isHostingTests, isNested, keepShim, quietly, spy };
