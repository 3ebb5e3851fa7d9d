import { LIMITS } from "../../core/input/limits.ts";
import type { TestCounts } from "../../core/verdict/run-evidence.ts";
import { clip } from "../../util/text/text.ts";

export type TestStatus = "passed" | "failed" | "skipped";

export type Counts = Partial<Record<TestStatus, number>>;

const NAME_LENGTH = 300;
const FAILURES_NAMED = 20;

/** The test results read so far from a run's output or reports, in bounded memory. */
export class Tally {
  readonly #counts = { passed: 0, failed: 0, skipped: 0 };
  readonly #formats = new Set<string>();
  /** For each runner, how many of its runs began and have not given their totals. */
  readonly #open = new Map<string, number>();
  readonly #mask: (name: string) => string;
  #failedOutsideTests = false;
  #invalidReason: string | null = null;
  /** Each test as its runner named it. If several share a name, failed wins over passed, and passed over skipped. */
  readonly names = new Map<string, TestStatus>();
  /** Test files that the output mentions. */
  readonly files = new Set<string>();

  /** How many passes were named. If fewer were named than counted, a missing name proves nothing. */
  namedPasses = 0;

  constructor(mask = (name: string) => name) {
    this.#mask = mask;
  }

  get isFull(): boolean {
    return this.names.size >= LIMITS.testNames;
  }

  count(format: string, { passed = 0, failed = 0, skipped = 0 }: Counts): void {
    this.#formats.add(format);
    this.#counts.passed += passed;
    this.#counts.failed += failed;
    this.#counts.skipped += skipped;
  }

  /** Notes a failure outside any test, such as a file that did not compile. */
  failOutsideTests(format: string): void {
    this.#formats.add(format);
    this.#failedOutsideTests = true;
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

  name(name: string, status: TestStatus): void {
    if (this.isFull) return;
    if (status === "passed") this.namedPasses++;
    // The name is copied, or it would keep alive the whole chunk of output that it was sliced from.
    const key = Buffer.from(clip(this.#mask(name.trim()), NAME_LENGTH)).toString();
    const known = this.names.get(key);
    if (known === undefined || known === "skipped" || status === "failed") this.names.set(key, status);
  }

  file(path: string): void {
    if (this.files.size < LIMITS.testNames) this.files.add(Buffer.from(clip(path, NAME_LENGTH)).toString());
  }

  named(status: TestStatus): string[] {
    return [...this.names].filter(([, known]) => known === status).map(([name]) => name);
  }

  /** Returns null if no runner's totals were seen. */
  counts(): TestCounts | null {
    if (this.#formats.size === 0) return null;
    const failed = this.#counts.failed || Number(this.#failedOutsideTests);
    return {
      formats: [...this.#formats],
      ...this.#counts,
      passed: Math.max(0, this.#counts.passed),
      failed,
      failures: failed > 0 ? this.named("failed").slice(0, FAILURES_NAMED) : [],
    };
  }

  /** Returns why these counts cannot prove a pass, or null if they can. */
  whyInconclusive(): string | null {
    const unfinished = [...this.#open].find(([, count]) => count > 0)?.[0];
    if (this.#invalidReason || unfinished)
      return this.#invalidReason ?? `${unfinished} stopped before it gave its totals`;
    return this.#formats.size === 0 ? "no test results were found in its output" : null;
  }
}
