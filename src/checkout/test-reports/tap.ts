import type { Counts, Tally, TestStatus } from "../../ecosystems/interface/tally.ts";

const POINT = /^( *)(not )?ok(?: \d+)?(?: -)?(?: (.*?))??(?: # (skip|todo)\b.*)?$/i;
const NODE_TOTAL = /^# (suites|pass|fail|cancelled|skipped|todo) (\d{1,9})$/;
const NODE_STATUS: Record<string, TestStatus> = {
  pass: "passed",
  fail: "failed",
  cancelled: "failed",
  skipped: "skipped",
  todo: "skipped",
};

/** One stream of the Test Anything Protocol, which may hold several runs one after another. */
export class TapReader {
  /** What a stream must show before it is taken for TAP, since a bare "ok" is anybody's output. */
  static readonly OPENING = /^TAP version \d+$|^1\.\.\d+\b|^(?:not )?ok 1\b/;

  readonly #tally: Tally;
  #run = TapReader.#newRun();

  constructor(tally: Tally) {
    this.#tally = tally;
  }

  static #newRun() {
    return {
      counts: {} as Counts,
      declared: false,
      planned: undefined as number | undefined,
      points: 0,
      lastDepth: 0,
      inDiagnostics: null as string | null,
      isNode: false,
      hasFailedGroup: false,
    };
  }

  /** Diagnostics quote errors and output, which may look like anything. */
  get isInDiagnostics(): boolean {
    return this.#run.inDiagnostics !== null;
  }

  read(line: string): void {
    const run = this.#run;
    if (run.inDiagnostics !== null) {
      if (line === `${run.inDiagnostics}...`) run.inDiagnostics = null;
    } else if (/^ +---$/.test(line)) run.inDiagnostics = line.slice(0, -3);
    else if (line.startsWith("TAP version ")) {
      this.end();
      this.#run.declared = true;
    } else if (line.startsWith("Bail out!")) this.#tally.broke("TAP");
    else if (/^1\.\.\d/.test(line)) {
      if (run.planned !== undefined) this.end();
      this.#run.planned = Number.parseInt(line.slice(3), 10);
    } else if (line.startsWith("#")) this.#readTotal(line);
    else this.#readPoint(line);
  }

  /** node:test closes with totals of its own, which tell suites from tests as the points do not. */
  #readTotal(line: string): void {
    const [, word = "", number] = NODE_TOTAL.exec(line) ?? [];
    const run = this.#run;
    if (word === "suites" && run.planned !== undefined) Object.assign(run, { isNode: true, counts: {} });
    const status = NODE_STATUS[word];
    if (status && run.isNode) run.counts[status] = (run.counts[status] ?? 0) + Number(number);
  }

  #readPoint(line: string): void {
    const [point, indent = "", not, name = "", directive] = POINT.exec(line) ?? [];
    if (point === undefined || !/^ *(not )?ok\b/.test(line) || /^ok {2}\t/.test(line)) return;
    if (indent === "" && this.#run.points > 0 && /^(not )?ok 1\b/.test(line)) this.end();
    const run = this.#run;
    if (run.isNode) return;
    const status = directive ? "skipped" : not ? "failed" : "passed";
    const isParent = indent.length < run.lastDepth;
    run.lastDepth = indent.length;
    if (indent === "") run.points++;
    if (name) this.#tally.name(name.replace(/\\([\\#])/g, "$1"), status);
    if (!isParent) run.counts[status] = (run.counts[status] ?? 0) + 1;
    else run.hasFailedGroup ||= status === "failed";
  }

  end(): void {
    const { counts, declared, planned, points, isNode, hasFailedGroup } = this.#run;
    this.#run = TapReader.#newRun();
    if (!declared && planned === undefined) return;
    const format = isNode ? "node:test" : "TAP";
    this.#tally.count(format, counts);
    if (hasFailedGroup) this.#tally.broke(format);
    if (planned === undefined) this.#tally.flaw("the TAP output ended without its plan");
    else if (planned !== points && !isNode)
      this.#tally.flaw(`the TAP output planned ${planned} tests and reported ${points}`);
  }
}
