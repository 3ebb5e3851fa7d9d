// Keeps what a check prints within bounds, and picks the part to show when it fails.

import { LIMITS } from "../../core/input/limits.ts";
import { clip, plural } from "../../util/text/text.ts";
import { FAILURE_LINES, FailureLines, type Line, NOISE } from "./failure-lines.ts";

const CLOSING_LINES = 10;
const EXCERPT_WIDTH = 160;

/** A run's output in bounded memory: its beginning, its end, and the first failure wherever that was. */
export class RunLog {
  readonly #head: Line[] = [];
  readonly #failure = new FailureLines();
  #tail: Line[] = [];
  #headLength = 0;
  #tailLength = 0;
  #count = 0;

  add(text: string): void {
    const line = { number: this.#count++, text };
    this.#failure.add(line);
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
    const lines = inOrder([...this.#head, ...this.#failure.lines, ...this.#tail]).flatMap(({ number, text }) => {
      const gap = number - next;
      next = number + 1;
      return gap > 0 ? [`[… ${plural(gap, "line")} left out …]`, text] : [text];
    });
    return lines.join("\n");
  }

  /** The text to show when the run fails: the first failure, and the closing lines with their totals. */
  excerpt(): string {
    const closing = [...this.#head, ...this.#tail].filter(({ text }) => !NOISE.test(text));
    const last = closing.slice(-(this.#failure.lines.length > 0 ? CLOSING_LINES : FAILURE_LINES));
    const lastOfFailure = this.#failure.lines.at(-1);
    const skips =
      lastOfFailure && closing.some(({ number }) => number > lastOfFailure.number && number < (last[0]?.number ?? 0));
    return inOrder([...this.#failure.lines, ...last])
      .flatMap((line) => (skips && line === lastOfFailure ? [line.text, "…"] : [line.text]))
      .map((text) => clip(text, EXCERPT_WIDTH))
      .join("\n");
  }
}

function inOrder(lines: Line[]): Line[] {
  return [...new Set(lines)].sort((a, b) => a.number - b.number);
}
