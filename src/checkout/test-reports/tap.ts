import type { Counts, Tally, TestStatus } from "../../ecosystems/interface/tally.ts";
import type { LoadedRunner } from "../../ecosystems/interface/test-runner.ts";

const POINT = /^( *)(not )?ok(?: \d+)?(?: -)?(?: (.*?))??(?: # (skip|todo)\b.*)?$/i;

/** One stream of the Test Anything Protocol, which may hold several runs one after another. */
export class TapReader {
  /** A stream counts as TAP only after such a line, since any program may print a bare "ok". */
  static readonly OPENING = /^TAP version \d+$|^1\.\.\d+\b|^(?:not )?ok 1\b/;

  readonly #runners: readonly LoadedRunner[];
  readonly #tally: Tally;
  #run = TapReader.#newRun();

  constructor(runners: readonly LoadedRunner[], tally: Tally) {
    this.#runners = runners;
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
      /** The runner that gave totals of its own. */
      runner: undefined as LoadedRunner | undefined,
      hasFailedGroup: false,
      /** When its last line was read. */
      at: 0,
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
    } else if (line.startsWith("Bail out!")) this.#tally.failOutsideTests("TAP");
    else if (/^1\.\.\d/.test(line)) {
      if (run.planned !== undefined) this.end();
      this.#run.planned = Number.parseInt(line.slice(3), 10);
    } else if (line.startsWith("#")) this.#readTotal(line);
    else this.#readPoint(line);
    if (/^(#|1\.\.|(not )?ok\b)/.test(line)) this.#run.at = this.#tally.now;
  }

  /** Some runners close with totals of their own, which are more exact than a count of the points. */
  #readTotal(line: string): void {
    const run = this.#run;
    const runner = this.#runners.find(({ tapTotals }) => tapTotals?.opening.test(line));
    if (runner && run.planned !== undefined) Object.assign(run, { runner, counts: {} });
    const totals = Object.entries(run.runner?.tapTotals?.read(line) ?? {}) as [TestStatus, number][];
    for (const [status, number] of totals) run.counts[status] = (run.counts[status] ?? 0) + number;
  }

  #readPoint(line: string): void {
    const [point, indent = "", not, name = "", directive] = POINT.exec(line) ?? [];
    if (point === undefined || !/^ *(not )?ok\b/.test(line)) return;
    if (indent === "" && this.#run.points > 0 && /^(not )?ok 1\b/.test(line)) this.end();
    const run = this.#run;
    if (run.runner) return;
    const status = directive ? "skipped" : not ? "failed" : "passed";
    const isParent = indent.length < run.lastDepth;
    run.lastDepth = indent.length;
    if (indent === "") run.points++;
    if (name) this.#tally.name(name.replace(/\\([\\#])/g, "$1"), status);
    if (!isParent) run.counts[status] = (run.counts[status] ?? 0) + 1;
    else run.hasFailedGroup ||= status === "failed";
  }

  end(): void {
    const { counts, declared, planned, points, runner, hasFailedGroup, at } = this.#run;
    this.#run = TapReader.#newRun();
    if (!declared && planned === undefined) return;
    const format = runner?.name ?? "TAP";
    this.#tally.add({ format, passed: 0, failed: 0, skipped: 0, ...counts, isBroken: hasFailedGroup, at });
    if (planned === undefined) this.#tally.cutShort("the TAP output ended without its plan");
    else if (planned !== points && !runner)
      this.#tally.cutShort(`the TAP output planned ${planned} tests and reported ${points}`);
  }
}
