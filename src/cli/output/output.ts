// How the CLI lays out and colours what it prints.

import { LIMITS } from "../../core/input/limits.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { clip, countFitting } from "../../util/text/text.ts";
import type { Colour, Paint } from "./colours.ts";
import { padded, widest } from "./wrap.ts";

/** What a command prints for a person. Notices are printed between `more` and `next`. */
export interface Rendering {
  lines: string[];
  /** How to get what the lines leave out. */
  more?: string | undefined;
  next?: string | null | undefined;
}

export interface Screen {
  paint: Paint;
  /** Whether the user asked for all of it, however long. */
  full: boolean;
  /** The reader's folder. The default is the process's own. */
  cwd?: string | undefined;
}

/** Room for the line that says what was cut. */
const CUT_NOTE_BYTES = 100;

/** Pads every column but the last. `decorate` colours a cell after it is padded. */
export function columns(rows: string[][], decorate = (cell: string, _column: number) => cell): string[] {
  const count = rows.reduce((most, row) => Math.max(most, row.length), 0);
  // The last column is not padded, so all that matters is whether it is empty.
  const widths = Array.from({ length: count }, (_, column) => {
    const cells = rows.map((row) => row[column] ?? "");
    return column === count - 1 ? Number(cells.some(Boolean)) : widest(cells);
  });
  return rows.map((row) =>
    row
      .flatMap((cell, column) =>
        widths[column] ? decorate(column === row.length - 1 ? cell : padded(cell, widths[column]), column) : [],
      )
      .join("  ")
      .trimEnd(),
  );
}

/** Shortens text unless `full` is set. Non-ASCII text is cut sooner, since it takes more cells and more bytes. */
export function shorten(text: string, length: number, { full }: Screen): string {
  if (full) return text;
  const head = text.slice(0, length);
  return clip(
    text,
    Math.min(length, Math.ceil((1.5 * length * head.length) / Math.max(1, Buffer.byteLength(head))) || length),
  );
}

/** Formats a time as "2026-03-01 14:05", in the reader's time zone. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

const VERDICT_COLOURS: Record<Verdict, Colour> = {
  verified: "green",
  "needs-review": "cyan",
  unverified: "yellow",
  failing: "red",
};

export function paintVerdict(verdict: Verdict, { paint }: Screen): string {
  return paint(VERDICT_COLOURS[verdict], verdict);
}

/** Enforces the reply limit on whatever a renderer did not shorten itself. */
export function withinReplyLimit(lines: string[], ending: string[]): string[] {
  const fitting = countFitting(lines, LIMITS.wholeReplyBytes - CUT_NOTE_BYTES - Buffer.byteLength(ending.join("\n")));
  return fitting === lines.length ? lines : [...lines.slice(0, fitting), "… cut at 8 KB. Add --json for all of it."];
}

/** Lays out labels and values, skipping the rows without a value. */
export function facts(rows: [string, string | false | null | undefined][], { paint }: Screen): string[] {
  const present = rows.flatMap(([label, value]) => (value ? [[`  ${label}`, value]] : []));
  return columns(present, (cell, column) => (column === 0 ? paint("dim", cell) : cell));
}

/** Puts a title above the lines. An empty section is left out. */
export function section(title: string, lines: string[], { paint }: Screen): string[] {
  return lines.length > 0 ? ["", paint("bold", title), ...lines] : [];
}

/** Says how to get the rest of a page that was cut. */
export function moreOf({
  items,
  total,
  more,
}: {
  items: unknown[];
  total: number;
  more: string | null;
}): string | undefined {
  return more ? `${items.length} of ${total}. More: ${more}` : undefined;
}
