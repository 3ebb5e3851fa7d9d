import { anyPattern } from "../../ecosystems/index.ts";

/** How test runners, compilers and linters begin the report of a failure. */
const FAILURE_START = new RegExp(
  anyPattern(
    ({ output }) => output?.failure,
    /^\s*(not ok \d|FAIL(ED)?\b|ERROR: |error: |\w*Error( \[\w+\])?: )|: (fatal )?error\b/,
  ),
);
const TEST_START = new RegExp(anyPattern(({ output }) => output?.testStart, /^\s*# Subtest: /));
const TEST_PASS = new RegExp(anyPattern(({ output }) => output?.testPass, /^\s*ok \d+ /));

/** Lines that say nothing about a failure: blanks, and stack frames in the runtime or in dependencies. */
export const NOISE = new RegExp(anyPattern(({ output }) => output?.noise, /^\s*$/));

const FILE_HEADING = /^\S.*\.\w+$/;

export const FAILURE_LINES = 24;
const LINES_BEFORE_FAILURE = 12;

export interface Line {
  number: number;
  text: string;
}

/** Picks the reports of the first failures out of a run's output, without the tests that pass between them. */
export class FailureLines {
  readonly lines: Line[] = [];
  #isInFailure = false;
  #previous: Line | undefined;
  /** The last lines of the test that is under way. Go prints why a test fails before it says that it has. */
  #ofTest: Line[] | undefined;

  add(line: Line): void {
    if (this.lines.length >= FAILURE_LINES) return;
    const { text } = line;
    if (TEST_START.test(text) || TEST_PASS.test(text)) {
      this.#isInFailure = false;
      this.#ofTest = TEST_PASS.test(text) ? undefined : (this.#ofTest ?? []);
    } else if (!this.#isInFailure && FAILURE_START.test(text)) {
      this.lines.push(...this.#leadingUpTo(line), line);
      this.#isInFailure = true;
      this.#ofTest = undefined;
    } else if (!NOISE.test(text)) {
      (this.#isInFailure ? this.lines : this.#ofTest)?.push(line);
      this.#ofTest?.splice(0, this.#ofTest.length - LINES_BEFORE_FAILURE);
    }
    this.#previous = line;
  }

  /** A linter names the file on a line of its own, above its indented findings. */
  #leadingUpTo({ text }: Line): Line[] {
    const previous = this.#previous;
    return this.#ofTest ?? (previous && /^\s/.test(text) && FILE_HEADING.test(previous.text) ? [previous] : []);
  }
}
