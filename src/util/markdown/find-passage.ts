// Finds a quotation in a text as a reader sees that text.

import { type Layout, type Place, readingOf } from "./as-read.ts";

export { type Place, straightened } from "./as-read.ts";

function* offsetsOf(text: string, part: string): Generator<number> {
  for (let at = text.indexOf(part); at >= 0 && part !== ""; at = text.indexOf(part, at + 1)) yield at;
}

function* placesWithout(layout: Layout, text: string, quote: string): Generator<Place> {
  const [{ plain, placeOf }, wanted] = [readingOf(text, layout), readingOf(quote, layout).plain];
  for (const at of offsetsOf(plain, wanted)) yield placeOf(at, wanted.length);
}

/** Each place that has the quotation, whatever its line breaks, curly quotes and markup. Exact matches come first. */
export function* passagesOf(text: string, quote: string): Generator<Place> {
  for (const start of offsetsOf(text, quote)) yield { start, end: start + quote.length };
  yield* placesWithout("inline", text, quote);
  yield* placesWithout("blocks", text, quote);
}

export function findPassage(text: string, quote: string): Place | undefined {
  const [first] = passagesOf(text, quote);
  return first;
}

/** Each place that has the quotation with its markup. To replace one that lacked it would cut through a link or an emphasis. */
export const findWithMarkup = (text: string, quote: string): Place[] => [...placesWithout("wraps", text, quote)];
