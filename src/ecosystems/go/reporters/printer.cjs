// Prints a run that gave JSON as Go would have printed it without.

const PROGRESS = /=== (RUN|PAUSE|CONT|NAME) +\S*\n$/;
const RESULT = /( *)--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)\n$/;
const SUMMARY = /^(ok {2}|\? {3}|FAIL)\t|^\t\S+\t\tcoverage: /;

const write = (text) => process.stdout.write(text);

/** Without -v, only a failed test is named, and what it logged follows its name. */
function quietly(lines, one) {
  const logs = new Map();
  const parts = [];
  let subtests = [];
  const isWithin = (name, parent) => name.startsWith(`${parent}/`);
  function below(parent, indent) {
    const inside = subtests.filter(({ name }) => isWithin(name, parent));
    const own = inside.filter(({ name }) => !inside.some((other) => isWithin(name, other.name)));
    subtests = subtests.filter((part) => !own.includes(part));
    return own.flatMap(({ line, test, name }) => [
      { line: indent + line, test, indent },
      ...below(name, `${indent}    `),
    ]);
  }
  let logger;
  for (const { line, test } of lines) {
    const isLog = test && (/^ +\S+\.go:\d+: /.test(line) || (test === logger && line.startsWith("        ")));
    logger = isLog ? test : undefined;
    const mark = RESULT.exec(line) ?? PROGRESS.exec(line);
    if (isLog) logs.get(test)?.push(line) ?? logs.set(test, [line]);
    // In JSON, newer versions give a subtest's result before its parent's, and do not indent it.
    else if (mark?.[2] === "FAIL" && mark[1] === "" && mark[3].includes("/")) {
      parts.push({ line: line.slice(0, mark.index) });
      subtests.push({ line: mark[0], test, name: mark[3] });
    } else if (mark?.[2] === "FAIL") parts.push({ line, test, indent: mark[1] }, ...below(mark[3], "    "));
    else parts.push({ line: mark ? line.slice(0, mark.index) : line });
  }
  const logged = (test, indent) => {
    const own = logs.get(test) ?? [];
    logs.delete(test);
    return own.map((line) => indent + line).join("");
  };
  const text = [...parts, ...subtests].map(({ line, test, indent = "" }) => line + logged(test, indent)).join("");
  // A test that crashed has no line of its own.
  const rest = [...logs.keys()].filter((test) => one.statusOf(test) === "failed").map((test) => logged(test, ""));
  return rest.join("") + text;
}

exports.Printer = class Printer {
  #command;
  /** The packages that are not yet printed in full. Only the first may print, so that their lines do not mix. */
  #waiting = new Map();

  constructor(command) {
    this.#command = command;
  }

  received(line, event) {
    if (this.#command.has("json") || !event) write(`${line}\n`);
    else if (event.Action === "build-output") process.stderr.write(event.Output);
  }

  /** Returns the function that takes this package's lines. */
  open(name) {
    if (this.#command.has("json")) return () => {};
    const held = { lines: [], isClosed: false };
    this.#waiting.set(name, held);
    return (line, test) => {
      held.lines.push({ line, test });
      if (this.#command.has("v")) this.#flush();
    };
  }

  close(name, one) {
    const held = this.#waiting.get(name);
    if (!held) return;
    held.isClosed = true;
    if (!this.#command.has("v")) {
      const summary = held.lines.findLast(({ line }) => SUMMARY.test(line));
      const isBrief = this.#command.namesPackages && !one.hasFailed && summary;
      held.lines = [isBrief ? summary : { line: quietly(held.lines, one) }];
    }
    this.#flush();
  }

  #flush() {
    for (const [name, held] of this.#waiting) {
      if (held.isClosed || this.#command.has("v")) for (const { line } of held.lines.splice(0)) write(line);
      if (!held.isClosed) return;
      this.#waiting.delete(name);
    }
  }

  end(hasFailed) {
    if (hasFailed && this.#command.namesPackages && !this.#command.has("json")) write("FAIL\n");
  }
};
