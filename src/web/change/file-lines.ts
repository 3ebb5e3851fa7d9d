import { type NumberedLine, numberLines } from "../../util/text/unified-diff.ts";
import { revealInvisible } from "../ui/code-block.tsx";
import { changedWords, counterparts, type Range } from "../ui/diff-view.tsx";
import type { Highlighter, Piece } from "./highlight.ts";

/** A longer line is shown in part and without colours, since it is probably generated. */
export const LONG_LINE = 1000;

/** How much code is highlighted at once. A grammar's time can grow with the square of that. */
const STRETCH_LENGTH = 30_000;

export interface Span {
  text: string;
  kind: string;
  isChanged: boolean;
}

function split(pieces: readonly Piece[], changed: readonly Range[]): Span[] {
  const cuts = changed.flat();
  let from = 0;
  return pieces.flatMap(([text, kind]) => {
    const [start, end] = [from, from + text.length];
    const edges = [start, ...cuts.filter((cut) => cut > start && cut < end), end];
    from = end;
    return edges.slice(1).map((to, at) => {
      const begins = edges[at] ?? start;
      const isChanged = changed.some(([first, last]) => first <= begins && begins < last);
      return { text: text.slice(begins - start, to - start), kind, isChanged };
    });
  });
}

/** One file's diff. The colours and changed words of a line are worked out when it is first shown. */
export class FileLines {
  readonly lines: NumberedLine[];
  readonly #isCrlf: boolean;
  readonly #pieces = new Map<number, Piece[]>();
  #counterparts: Map<number, number> | undefined;

  constructor(unified: readonly string[]) {
    this.lines = numberLines(unified);
    const isUnended = (at: number) => this.lines[at + 1]?.sign === "\\";
    this.#isCrlf = this.lines.every(
      (line, at) => (line.old ?? line.new) === null || line.text.endsWith("\r") || isUnended(at),
    );
  }

  /** A line's beginning as it is shown. A carriage return is spelled out, unless every line ends in one. */
  textOf(at: number, length = LONG_LINE): string {
    const text = this.lines[at]?.text ?? "";
    const start = (this.#isCrlf ? text.replace(/\r$/, "") : text).slice(0, length).replace(/[\ud800-\udbff]$/, "");
    return revealInvisible(start).replaceAll("\r", "‹CR›");
  }

  #isLong = (at: number) => (this.lines[at]?.text.length ?? 0) > LONG_LINE;

  /** The lines of this one's hunk that are highlighted together with it. */
  #stretchAround(at: number): number[] {
    let first = at;
    while (first > 0 && this.lines[first - 1]?.sign !== "@") first--;
    let [stretch, length]: [number[], number] = [[], 0];
    for (let next = first; next < this.lines.length && this.lines[next]?.sign !== "@"; next++) {
      if (length > STRETCH_LENGTH) {
        if (next > at) break;
        [stretch, length] = [[], 0];
      }
      if (this.#isLong(next)) continue;
      stretch.push(next);
      length += (this.lines[next]?.text.length ?? 0) + 1;
    }
    return stretch;
  }

  #piecesOf(at: number, highlight: Highlighter): Piece[] | undefined {
    if (!this.#pieces.has(at)) {
      const stretch = this.#stretchAround(at);
      for (const side of ["old", "new"] as const) {
        const own = stretch.filter((one) => this.lines[one]?.[side] !== null);
        const pieces = highlight(own.map((one) => this.textOf(one)));
        for (const [place, one] of own.entries()) this.#pieces.set(one, pieces[place] ?? []);
      }
    }
    return this.#pieces.get(at);
  }

  spansOf(at: number, highlight: Highlighter | undefined): Span[] {
    const text = this.textOf(at);
    this.#counterparts ??= counterparts(this.lines);
    const other = this.#counterparts.get(at);
    const sign = this.lines[at]?.sign === "-" ? "-" : "+";
    const changed = other === undefined ? [] : changedWords(text, this.textOf(other), sign);
    return split((highlight && !this.#isLong(at) && this.#piecesOf(at, highlight)) || [[text, "plain"]], changed);
  }
}
