// The plan of what to watch, and the log that all processes share. Each event is written at once, since runners kill their workers.

const { closeSync, openSync, readFileSync, readSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { quietly } = require("../run.cjs");

// Tests may replace these.
const { parse, stringify } = JSON;

const LOG = join(__dirname, "..", "coverage.jsonl");
const plan = quietly(() => parse(readFileSync(join(__dirname, "..", "coverage.json"), "utf8"))) ?? { files: [] };

function withLog(flags, use) {
  quietly(() => {
    const file = openSync(LOG, flags);
    try {
      use(file);
    } finally {
      closeSync(file);
    }
  });
}

const done = new Set();
const known = new Set();
let unwritten = "";
let offset = 0;

function note(line) {
  known.add(line);
  const { event, ids = [] } = parse(line);
  if (event === "ran" || event === "unknown") for (const id of ids) done.add(id);
}

/** While a test has mocked the file system, events wait for the next chance. */
function flush() {
  if (unwritten)
    withLog("a", (file) => {
      writeSync(file, unwritten);
      unwritten = "";
    });
}

let flushesAtExit = false;

function record(event) {
  const line = stringify(event);
  if (known.has(line)) return;
  note(line);
  unwritten += `${line}\n`;
  flush();
  if (unwritten && !flushesAtExit) flushesAtExit = Boolean(process.once("exit", flush));
}

const buffer = Buffer.alloc(1 << 18);

/** The stretches that need no more watching, by the word of any process. */
function settled() {
  withLog("r", (file) => {
    for (let end = 1; end > 0; offset += end) {
      end = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, offset)).lastIndexOf(10) + 1;
      for (const line of buffer.toString("utf8", 0, end).split("\n")) if (line) quietly(() => note(line));
    }
  });
  return done;
}

module.exports = { plan, record, settled };
