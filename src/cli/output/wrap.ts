// Measures and wraps text in terminal cells. A wide character takes two, and a colour code none.

import { eastAsianWidth } from "get-east-asian-width";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour begins with the escape character
const COLOUR = /\x1b\[\d+m/g;

/** Each character below this takes one cell. */
const FIRST_COMBINING_MARK = 0x300;

/** The packages that measure whole strings build Unicode tables on loading, which would slow every command by 2% or more. */
function cellsOf(text: string): number {
  let cells = 0;
  for (const character of text.replace(COLOUR, "")) {
    const code = character.codePointAt(0) ?? 0;
    cells += code < FIRST_COMBINING_MARK ? 1 : /[\p{Mn}\p{Me}\p{Cf}]/u.test(character) ? 0 : eastAsianWidth(code);
  }
  return cells;
}

export const widest = (texts: readonly string[]): number =>
  texts.reduce((most, text) => Math.max(most, cellsOf(text)), 0);

export const padded = (text: string, width: number): string => text + " ".repeat(Math.max(0, width - cellsOf(text)));

/** A column narrower than this is not worth keeping when a line wraps. */
const NARROWEST_COLUMN = 20;

/** A line with a command is not wrapped, so that the command can be copied. */
const HAS_COMMAND = /\bvouch [a-z]/;

/** The indent for a wrapped line: the start of its last column, or else just inside its margin. */
function hangingIndent(line: string, width: number): number {
  const gaps = [...line.matchAll(/ {2,}/g)].map((gap) => cellsOf(line.slice(0, gap.index + gap[0].length)));
  const column = gaps.findLast((start) => start <= width - NARROWEST_COLUMN);
  const margin = line.length - line.trimStart().length;
  return column !== undefined && column > margin ? column : Math.min(margin + 2, width >> 1);
}

/** Breaks a line between words. What follows a break is indented, so it cannot pass for a line of its own. */
export function wrapLine(line: string, width: number): string[] {
  if (cellsOf(line) <= width || HAS_COMMAND.test(line)) return [line];
  const indent = " ".repeat(hangingIndent(line, width));
  const lines = [""];
  for (const word of line.match(/ *[^ ]+/g) ?? []) {
    const last = lines.pop() ?? "";
    if (cellsOf(last + word) <= width || cellsOf(last) <= indent.length) lines.push(last + word);
    else lines.push(last, indent + word.trimStart());
  }
  return lines;
}
