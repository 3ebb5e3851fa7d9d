import { LIMITS } from "../../core/input/limits.ts";
import type { TestCounts } from "../../core/verdict/run-evidence.ts";
import { clip, unique } from "../../util/text/text.ts";

export type TestStatus = "passed" | "failed" | "skipped";

export type Counts = Partial<Record<TestStatus, number>>;

export interface NamedTest {
  name: string;
  status: TestStatus;
  /** From the project's top, where the runner says. */
  file?: string | undefined;
  /** Whether it passed only on a retry. */
  retried?: boolean | undefined;
}

/** One report of totals. */
export interface Totals extends Required<Counts> {
  format: string;
  /** Whether something failed outside any test. */
  isBroken: boolean;
  /** When it was read. */
  at: number;
}

const NAME_LENGTH = 300;
const FAILURES_NAMED = 20;
const MAX_TOTALS = 1000;

export const hasFailure = ({ failed, isBroken }: Totals): boolean => failed > 0 || isBroken;

/** The test results read so far from a run's output or reports, in bounded memory. */
export class Tally {
  /** In the order in which they were read. */
  readonly totals: Totals[] = [];
  /** For each runner, how many of its runs began and have not given their totals. */
  readonly #open = new Map<string, number>();
  /** Is applied to every name. */
  readonly mask: (name: string) => string;
  #invalidReason: string | null = null;
  #isCutShort = false;
  /** The time to give to the totals that are read next. */
  now = 0;
  /** Whether the runners themselves reported every test, as opposed to what was read from their output. */
  isFromRunner = false;
  /** Whether Vouch asked the runners for their results, and none answered. */
  isUnanswered = false;
  /** Every test that was named, also where several share a name. */
  readonly tests: NamedTest[] = [];
  /** Each test as its runner named it. If several share a name, failed wins over passed, and passed over skipped. */
  readonly names = new Map<string, TestStatus>();
  /** Test files that the output mentions. */
  readonly files = new Set<string>();

  /** How many passes were named. If fewer were named than counted, a missing name proves nothing. */
  namedPasses = 0;

  constructor(mask = (name: string) => name) {
    this.mask = mask;
  }

  get isFull(): boolean {
    return this.tests.length >= LIMITS.testNames;
  }

  count(format: string, { passed = 0, failed = 0, skipped = 0 }: Counts): void {
    this.add({ format, passed, failed, skipped, isBroken: false, at: this.now });
  }

  /**
   * Notes a failure outside any test, such as a file that did not compile. With a `path`, it counts as one failed test of
   * that name. A folder's path ends in a slash.
   */
  failOutsideTests(format: string, path?: string): void {
    const key = path === undefined ? undefined : this.#keyOf(path);
    const isNew = key !== undefined && this.names.get(key) !== "failed";
    this.add({ format, passed: 0, failed: Number(isNew), skipped: 0, isBroken: true, at: this.now });
    // It stays out of `tests`, or it would seem to have stopped running once it is mended.
    if (isNew && this.names.size < LIMITS.testNames) this.names.set(key, "failed");
  }

  add(totals: Totals): void {
    const isFull = this.totals.length >= MAX_TOTALS;
    const last = isFull ? this.totals.findLast(({ format }) => format === totals.format) : this.totals.at(-1);
    // Formats that count test by test would otherwise fill the list.
    const isAlike = last?.format === totals.format && last.at === totals.at && hasFailure(last) === hasFailure(totals);
    if (!last || !(isAlike || isFull)) return void this.totals.push({ ...totals });
    for (const status of ["passed", "failed", "skipped"] as const) last[status] += totals[status];
    last.isBroken ||= totals.isBroken;
    last.at = totals.at;
  }

  begin(runner: string): void {
    this.#open.set(runner, (this.#open.get(runner) ?? 0) + 1);
  }

  end(runner: string): void {
    this.#open.set(runner, Math.max(0, (this.#open.get(runner) ?? 0) - 1));
  }

  /** Records a reason why the counts cannot prove a pass. */
  invalidate(why: string): void {
    this.#invalidReason ??= why;
  }

  /** The same, where results broke off before their end. */
  cutShort(why: string): void {
    this.#isCutShort = true;
    this.invalidate(why);
  }

  get hasStoppedEarly(): boolean {
    return this.#isCutShort || [...this.#open.values()].some((count) => count > 0);
  }

  name(name: string, status: TestStatus, more?: Pick<NamedTest, "file" | "retried">): void {
    if (this.isFull) return;
    if (status === "passed") this.namedPasses++;
    const key = this.#keyOf(name);
    this.tests.push({ name: key, status, ...more });
    if (more?.file) this.file(more.file);
    const known = this.names.get(key);
    if (known === undefined || known === "skipped" || status === "failed") this.names.set(key, status);
  }

  /** The name is copied, or it would keep alive the whole chunk of output that it was sliced from. */
  #keyOf(name: string): string {
    return Buffer.from(clip(this.mask(name.trim()), NAME_LENGTH)).toString();
  }

  file(path: string): void {
    if (this.files.size < LIMITS.testNames) this.files.add(Buffer.from(clip(path, NAME_LENGTH)).toString());
  }

  named(status: TestStatus): string[] {
    return [...this.names].filter(([, known]) => known === status).map(([name]) => name);
  }

  /** Returns null if no runner's totals were seen. */
  counts(): TestCounts | null {
    if (this.totals.length === 0) return null;
    const failed = this.sum("failed") || Number(this.totals.some(hasFailure));
    const retried = this.tests.filter(({ retried, status }) => retried && status === "passed").map(({ name }) => name);
    return {
      formats: unique(this.totals.map(({ format }) => format)),
      passed: Math.max(0, this.sum("passed")),
      failed,
      skipped: this.sum("skipped"),
      failures: failed > 0 ? this.named("failed").slice(0, FAILURES_NAMED) : [],
      ...(retried.length > 0 && { retried: retried.slice(0, FAILURES_NAMED) }),
    };
  }

  sum(status: TestStatus): number {
    return this.totals.reduce((sum, totals) => sum + totals[status], 0);
  }

  /** Returns why these counts cannot prove a pass, or null if they can. */
  whyInconclusive(): string | null {
    const unfinished = [...this.#open].find(([, count]) => count > 0)?.[0];
    if (this.#invalidReason || unfinished)
      return this.#invalidReason ?? `${unfinished} stopped before it gave its totals`;
    return this.totals.length === 0 ? "no test results were found in its output" : null;
  }
}
