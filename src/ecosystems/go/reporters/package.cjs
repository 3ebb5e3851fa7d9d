// Follows the JSON events of one package.

const STATUS = { pass: "passed", fail: "failed", skip: "skipped" };

/** Before Go 1.20, these lines give no event when they follow output that lacks a final newline. */
const STARTED = /=== RUN {3}(\S+)\n$/;
const ENDED = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)\n$/;

exports.Package = class Package {
  tests = [];
  hasFailed = false;
  saidPass = false;
  /** The latest run of each test, by name. */
  #latest = new Map();
  #line = "";
  #replay;
  #print;

  /** `print` is called with each whole line, and the test that it belongs to. */
  constructor(print) {
    this.#print = print;
  }

  /** Returns whether this was the package's last event. */
  read({ Action: action, Test: name, Output: output }) {
    if (action === "output") this.#readOutput(output, name);
    else if (action === "run") this.#start(name);
    else if (STATUS[action] && name === undefined) {
      if (this.#line) this.#print(this.#line);
      this.hasFailed = action === "fail";
      return true;
    } else if (STATUS[action] && this.#latest.has(name)) this.#latest.get(name).status = STATUS[action];
    return false;
  }

  #start(name) {
    const test = { name, status: undefined, printed: undefined };
    this.tests.push(test);
    this.#latest.set(name, test);
  }

  #readOutput(output, name) {
    this.#line += output;
    if (!output.endsWith("\n")) return;
    const line = this.#line;
    this.#line = "";
    const started = STARTED.exec(line);
    if (started?.index > 0 && !/\s/.test(line[0]) && !output.startsWith("=== RUN")) this.#start(started[1]);
    const [, word, ended] = ENDED.exec(line) ?? [];
    if (this.#latest.has(ended)) this.#latest.get(ended).printed = STATUS[word.toLowerCase()];
    if (line.endsWith("PASS\n")) this.saidPass = true;
    if (name === undefined && /^ok {2}\t\S+\t\(cached\)/.test(line)) this.#replay = line.trim();
    this.#print(line, this.#latest.get(name));
  }

  statusOf(test) {
    return test.status ?? test.printed ?? (this.hasFailed ? "failed" : undefined);
  }

  /** Whether the binary exited with success in the middle of its tests. */
  get isCutShort() {
    return (
      !this.hasFailed && this.tests.length > 0 && (!this.saidPass || this.tests.some((one) => !this.statusOf(one)))
    );
  }

  /** `folderOf` is asked for the package's folder if it has failed outside its tests. */
  events(folderOf) {
    const tests = this.tests
      .map((test) => ({ event: "test", name: test.name, status: this.statusOf(test) }))
      .filter(({ status }) => status);
    const isBroken = this.hasFailed && !tests.some(({ status }) => status === "failed");
    return [
      ...tests,
      ...(isBroken ? [{ event: "failure", folder: folderOf() }] : []),
      ...(this.#replay ? [{ event: "replay", what: this.#replay }] : []),
    ];
  }
};
