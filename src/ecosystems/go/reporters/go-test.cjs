// Stands in for `go test`: it asks Go for JSON, records each test, and prints what the user's own flags would have.
// Usage: node go-test.cjs RUN_FOLDER GO_ARGUMENTS…

const { spawn, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { createInterface } = require("node:readline");
const { readCommand } = require("./command.cjs");
const { watchLines } = require("./overlay.cjs");
const { Package } = require("./package.cjs");
const { Printer } = require("./printer.cjs");

/** Older versions of Go give no event for a package that does not build, but this line among the JSON. */
const UNBUILT = /^FAIL\t(\S+) \[(?:build|setup) failed\]$/;

const [folder, ...args] = process.argv.slice(2);
const command = readCommand(args, process.env);

function runGo(flags, stdout, variables) {
  const go = spawn("go", command.withFlags([...(command.has("count") ? [] : ["-count=1"]), ...flags]), {
    stdio: ["inherit", stdout, "inherit"],
    env: { ...process.env, ...variables, VOUCH_REPORTING: "1" },
  });
  const signals = ["SIGINT", "SIGTERM", "SIGQUIT", "SIGHUP"];
  for (const signal of signals) process.on(signal, () => go.kill(signal));
  go.on("close", (status, signal) => {
    process.exitCode = status ?? 1;
    for (const name of signals) process.removeAllListeners(name);
    if (signal) process.kill(process.pid, signal);
  });
  return go;
}

function report() {
  const own = fs.mkdtempSync(path.join(folder, "go-"));
  const results = path.join(folder, "results", `${path.basename(own)}.jsonl`);
  const record = (...events) => fs.appendFileSync(results, events.map((one) => `${JSON.stringify(one)}\n`).join(""));
  record({ event: "begin", runner: "go test", at: Date.now() });

  const starter = [path.join(__dirname, "start-binary.sh"), own];
  const startsBinaries = !command.runsElsewhere && !starter.join().includes("'");
  const exec = startsBinaries ? [`-exec=/bin/sh '${starter.join("' '")}'`] : [];
  const go = runGo([...(command.has("json") ? [] : ["-json"]), ...exec], "pipe", watchLines(command));
  const printer = new Printer(command);
  const packages = new Map();
  let [claims, isCutShort, hasFailed] = [0, false, false];

  createInterface({ input: go.stdout }).on("line", (line) => {
    const event = eventIn(line);
    printer.received(line, event);
    const unbuilt = UNBUILT.exec(line)?.[1];
    if (unbuilt) record({ event: "failure", folder: folderOf(unbuilt) });
    if (!event?.Package) return;
    const name = event.Package;
    if (!packages.has(name)) packages.set(name, new Package(printer.open(name)));
    const one = packages.get(name);
    if (!one.read(event)) return;
    packages.delete(name);
    printer.close(name, one);
    record(...one.events(() => folderOf(name)));
    hasFailed ||= one.hasFailed;
    isCutShort ||= one.isCutShort;
    if (!one.hasFailed && (one.saidPass || one.tests.length > 0)) claims++;
  });

  go.prependListener("close", (status) => {
    for (const [name, one] of packages) printer.close(name, one);
    printer.end(status !== 0);
    if (status !== 0 && !hasFailed) record({ event: "failure" });
    // Go believes whatever a test binary prints, but only one that reached its end has written its log.
    const finished = fs.readdirSync(own).filter((log) => fs.statSync(path.join(own, log)).size > 0).length;
    const isWhole = status !== null && packages.size === 0 && !isCutShort && (!startsBinaries || finished >= claims);
    if (isWhole) record({ event: "end", at: Date.now() });
  });
}

function folderOf(name) {
  const { stdout } = spawnSync("go", ["list", "-e", "-find", "-f", "{{.Dir}}", "--", name], { encoding: "utf8" });
  return stdout?.trim() || undefined;
}

function eventIn(line) {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

// A reader such as `head` may leave early.
process.stdout.on("error", () => {});
if (command.canReport) report();
else runGo([], "inherit");
