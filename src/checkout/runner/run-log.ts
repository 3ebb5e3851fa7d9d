import { LIMITS } from "../../core/input/limits.ts";
import { anyPattern } from "../../ecosystems/index.ts";
import { clip, plural } from "../../util/text/text.ts";

/** How test runners, compilers and linters begin the report of a failure. */
const FAILURE_START = new RegExp(
  anyPattern(
    ({ output }) => output?.failure,
    /^\s*(not ok \d|FAIL(ED)?\b|ERROR: |error: |\w*Error( \[\w+\])?: )|: (fatal )?error\b/,
  ),
);

/** Lines that say nothing about a failure: blanks, and stack frames in the runtime or in dependencies. */
const NOISE = new RegExp(anyPattern(({ output }) => output?.noise, /^\s*$/));

/** In TAP, the tests that pass follow a failure at once, each under a line that repeats its name. */
const [PASS_START, SUBTEST] = [/^\s*ok \d+ /, /^\s*# Subtest: /];

const HEADING = /^\S.*\.\w+$/;

const FAILURE_LINES = 24;
const CLOSING_LINES = 10;
const EXCERPT_WIDTH = 160;

interface Line {
  number: number;
  text: string;
}

/** A run's output in bounded memory: its beginning, its end, and the first failure wherever that was. */
export class RunLog {
  readonly #head: Line[] = [];
  readonly #failure: Line[] = [];
  #tail: Line[] = [];
  #headLength = 0;
  #tailLength = 0;
  #count = 0;
  #isInFailure = false;
  #previous: Line | undefined;

  add(text: string): void {
    const line = { number: this.#count++, text };
    const previous = this.#previous;
    this.#previous = line;
    if (this.#failure.length < FAILURE_LINES) {
      const wasInFailure = this.#isInFailure;
      this.#isInFailure = this.#isInFailure ? !PASS_START.test(text) : FAILURE_START.test(text);
      // A linter names the file on a line of its own, above its indented findings.
      const isBelowHeading = /^\s/.test(text) && previous && HEADING.test(previous.text);
      if (this.#isInFailure && !wasInFailure && isBelowHeading) this.#failure.push(previous);
      if (this.#isInFailure && !NOISE.test(text) && !SUBTEST.test(text)) this.#failure.push(line);
    }
    if (this.#headLength < LIMITS.logHeadLength) {
      this.#head.push(line);
      this.#headLength += text.length + 1;
      return;
    }
    this.#tail.push(line);
    this.#tailLength += text.length + 1;
    if (this.#tailLength > 2 * LIMITS.logTailLength) this.#trimTail();
  }

  #trimTail(): void {
    let dropped = 0;
    while (this.#tailLength > LIMITS.logTailLength) this.#tailLength -= (this.#tail[dropped++]?.text.length ?? 0) + 1;
    this.#tail = this.#tail.slice(dropped);
  }

  /** The text that the ledger stores. */
  text(): string {
    this.#trimTail();
    let next = 0;
    const lines = inOrder([...this.#head, ...this.#failure, ...this.#tail]).flatMap(({ number, text }) => {
      const gap = number - next;
      next = number + 1;
      return gap > 0 ? [`[… ${plural(gap, "line")} left out …]`, text] : [text];
    });
    return lines.join("\n");
  }

  /** The text to show when the run fails: the first failure, and the closing lines with their totals. */
  excerpt(): string {
    const closing = [...this.#head, ...this.#tail].filter(({ text }) => !NOISE.test(text));
    const last = closing.slice(-(this.#failure.length > 0 ? CLOSING_LINES : FAILURE_LINES));
    const lastOfFailure = this.#failure.at(-1);
    const skips =
      lastOfFailure && closing.some(({ number }) => number > lastOfFailure.number && number < (last[0]?.number ?? 0));
    return inOrder([...this.#failure, ...last])
      .flatMap((line) => (skips && line === lastOfFailure ? [line.text, "…"] : [line.text]))
      .map((text) => clip(text, EXCERPT_WIDTH))
      .join("\n");
  }
}

function inOrder(lines: Line[]): Line[] {
  return [...new Set(lines)].sort((a, b) => a.number - b.number);
}
