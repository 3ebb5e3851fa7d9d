// Helpers for text: lists in sentences, clipping, escaping and words.

import { distance } from "fastest-levenshtein";

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Lists names as "a, b, c and 4 more". Pass `total` if the list has already been cut. */
export function someOf(names: readonly string[], total = names.length, shown = 3): string {
  const head = names.slice(0, shown);
  return total > head.length ? `${head.join(", ")} and ${total - head.length} more` : head.join(", ");
}

/** Shortens text to `length` UTF-16 units without splitting a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Quotes and shortens a user's text for use inside a message. */
export function quoted(text: string): string {
  return `"${clip(text, 80)}"`;
}

/** Counts how many of the leading lines fit in `bytes`. */
export function countFitting(lines: readonly string[], bytes: number): number {
  let used = 0;
  for (const [index, line] of lines.entries()) {
    used += Buffer.byteLength(line) + 1;
    if (used > bytes) return index;
  }
  return lines.length;
}

export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

/** Finds the known word that `word` is probably a misspelling of. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const typed = word.slice(0, 64).toLowerCase();
  const letters = (text: string) => [...text].sort().join("");
  // Swapped letters are the commonest typo, and plain edit distance counts a swap as two edits.
  const cost = (candidate: string) => distance(typed, candidate) - (letters(typed) === letters(candidate) ? 1 : 0);
  const [best] = [...known].sort((a, b) => cost(a) - cost(b));
  if (best !== undefined && cost(best) <= Math.max(1, Math.floor(typed.length / 3))) return best;
  const isAlike = (candidate: string) => candidate.startsWith(typed) || typed.startsWith(candidate);
  return known.find((candidate) => typed.length > 2 && isAlike(candidate.toLowerCase()));
}

/** Suggests the likely spelling of an unknown word, or else returns `fallback`. */
export function didYouMean(
  word: string,
  known: readonly string[],
  fallback = `Use one of: ${known.join(", ")}.`,
): string {
  const guess = nearest(word, known);
  return guess === undefined ? fallback : `Did you mean "${guess}"?`;
}

/** Groups rows by key, keeping their order, and returns a function that looks a group up. */
export function grouped<Row, Key>(rows: readonly Row[], keyOf: (row: Row) => Key): (key: Key) => Row[] {
  const groups = new Map<Key, Row[]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row));
    if (group) group.push(row);
    else groups.set(keyOf(row), [row]);
  }
  return (key) => groups.get(key) ?? [];
}

/** Orders text by its code units. Unlike a database's collation, that order is the same everywhere. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Quotes a user's text as one word of a suggested shell command. */
export function shellWord(text: string): string {
  return /^[\w./][\w./:#@+=-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function joined(parts: (string | false | null | undefined)[], separator = "  "): string {
  return parts.filter(Boolean).join(separator);
}
