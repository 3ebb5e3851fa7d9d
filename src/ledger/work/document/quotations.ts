// Binds a quotation to a place in its source, finds it again in a later version, and shows it.

import { VouchError } from "../../../core/errors/errors.ts";
import { tryRef } from "../../../core/input/refs.ts";
import { hashQuotation, nearestPassage, placesByHash } from "../../../core/work/quotation.ts";
import { isWhole } from "../../../core/work/stated-value.ts";
import type { BindingStatus } from "../../../core/work/work-summary.ts";
import { type Place, readingOf, shownPassage, straightened, surroundings } from "../../../util/markdown/as-read.ts";
import { findPassage, passagesOf } from "../../../util/markdown/find-passage.ts";
import { clip } from "../../../util/text/text.ts";
import { bindingOf, type Evidence, type Readable, statusOfBinding } from "./cited-sources.ts";
import type { Quotation } from "./document.ts";

/** The quotation as it is shown, given the version of its source that it is bound to. */
export const quotedText = (text: string, { start, length, isRendered }: Quotation): string =>
  isRendered ? shownPassage(text, { start, end: start + length }) : text.slice(start, start + length);

function boundAt(source: Readable, { start, end }: Place, kept: Pick<Quotation, "words" | "isRendered">): Quotation {
  const quotation = { ...kept, ...bindingOf(source), start, ...hashQuotation(source.text.slice(start, end)) };
  return tryRef(source.ref)?.type === "file" ? { ...quotation, text: quotedText(source.text, quotation) } : quotation;
}

function firstWhole(text: string, places: Iterable<Place>): Place | undefined {
  for (const place of places) if (isWhole(text, place)) return place;
  return undefined;
}

/** Binds a quotation to its first occurrence, and to one inside a longer number or word only if there is no other. */
export function quotationIn(source: Readable, quote: string): Quotation {
  const found = firstWhole(source.text, passagesOf(source.text, quote)) ?? findPassage(source.text, quote);
  if (found) {
    const [around, place] = surroundings(source.text, found);
    const words = hashQuotation(readingOf(around, "blocks").plainOf(place));
    const letters = (text: string) => straightened(text).replace(/\s/g, "").normalize();
    const isRendered = letters(around.slice(place.start, place.end)) !== letters(quote);
    return boundAt(source, found, { ...(words.length > 0 && { words }), ...(isRendered && { isRendered }) });
  }
  const near = nearestPassage(source.text, quote);
  const how = near?.differences.length ? ` It differs only in ${near.differences.join(" and ")}.` : "";
  const hint = near
    ? `The nearest passage is: ${JSON.stringify(near.passage)}`
    : `Copy it exactly from: vouch show ${source.ref}`;
  throw new VouchError(
    "quote_not_found",
    `${source.ref} does not hold ${JSON.stringify(clip(quote, 80))}.${how}`,
    hint,
  );
}

function* placesOf(text: string, quotation: Quotation): Generator<Place> {
  for (const start of placesByHash(text, quotation)) yield { start, end: start + quotation.length };
  const { words } = quotation;
  if (!words) return;
  const { plain, placeOf } = readingOf(text, "blocks");
  for (const at of placesByHash(plain, words)) yield placeOf(at, words.length);
}

/** Binds a quotation to another version of its source, if it still stands there. "4,200" does not stand in "14,200". */
export function rebound(quotation: Quotation, source: Readable): Quotation | undefined {
  const found = firstWhole(source.text, placesOf(source.text, quotation));
  return found && boundAt(source, found, quotation);
}

/**
 * A quotation as replies show it. It has no hash or offset, from which someone could guess a text that they may not
 * read.
 */
export interface QuotationView {
  ref: string;
  status: BindingStatus;
  /** Left out where the source has changed, or cannot be read. */
  quote?: string;
  /** For a source that has changed: whether the quotation is in it all the same, so that `renew` can rebind it. */
  stillStands?: boolean;
  /** The quotation as it was cited from a file, where the reader lacks that version of the file. */
  asCited?: string;
}

export function viewQuotation(quotation: Quotation, evidence: Evidence): QuotationView {
  const { ref, text } = quotation;
  const [status, source] = [statusOfBinding(quotation, evidence), evidence(ref)];
  if (source && status !== "changed") return { ref, status, quote: quotedText(source.text, quotation) };
  return {
    ref,
    status,
    ...(source && { stillStands: rebound(quotation, source) !== undefined }),
    ...(text !== undefined && { asCited: text }),
  };
}
