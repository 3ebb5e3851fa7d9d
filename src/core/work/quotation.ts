import { sha256 } from "../../util/hash/hash.ts";
import { straightened } from "../../util/markdown/as-read.ts";
import { clip } from "../../util/text/text.ts";

/** The hashes of a quotation. They suffice to find it again in any text, and do not reveal what it says. */
export type QuotationHash = { length: number; rolling: number; sha256: string };

const BASE = 1_000_003;

function rollingHash(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
  return hash;
}

export const hashQuotation = (quote: string): QuotationHash => ({
  length: quote.length,
  rolling: rollingHash(quote),
  sha256: sha256(quote),
});

/** Each place at which the quotation occurs in the text. This is the Rabin-Karp search. */
export function* placesByHash(text: string, { length, rolling, sha256: digest }: QuotationHash): Generator<number> {
  let leading = 1;
  for (let power = 1; power < length; power++) leading = Math.imul(leading, BASE);
  let hash = rollingHash(text.slice(0, length));
  for (let at = 0; at + length <= text.length; at++) {
    if (hash === rolling && sha256(text.slice(at, at + length)) === digest) yield at;
    hash = (Math.imul(hash - Math.imul(text.charCodeAt(at), leading), BASE) + text.charCodeAt(at + length)) | 0;
  }
}

export interface NearMiss {
  passage: string;
  /** Empty where the two differ in more than their typography. */
  differences: ("curly quotes" | "spacing" | "line ends")[];
}

const PASSAGE_LENGTH = 400;

/** For a quotation that is not in the text, finds the closest passage that shares any word with it. */
export function nearestPassage(text: string, quote: string): NearMiss | undefined {
  const passage = typographicMatch(text, quote);
  if (passage !== undefined)
    return { passage: clip(passage, PASSAGE_LENGTH), differences: differencesOf(passage, quote) };
  const similar = similarPassage(text, quote);
  return similar === undefined ? undefined : { passage: clip(similar, PASSAGE_LENGTH), differences: [] };
}

function typographicMatch(text: string, quote: string): string | undefined {
  const squeezed = (some: string) => straightened(some).replace(/\s/g, "");
  const wanted = squeezed(quote);
  const start = wanted === "" ? -1 : squeezed(text).indexOf(wanted);
  if (start < 0) return undefined;
  // Maps a position in the normalised text back to its offset in the original.
  const offsetOf = (count: number) => {
    let left = count;
    for (const { 0: word, index } of text.matchAll(/\S+/g)) {
      if (left < word.length) return index + left;
      left -= word.length;
    }
    return text.length;
  };
  return text.slice(offsetOf(start), offsetOf(start + wanted.length - 1) + 1);
}

function differencesOf(passage: string, quote: string): NearMiss["differences"] {
  const differ = (view: (text: string) => string) => view(passage) !== view(quote);
  const breaks = (text: string) => straightened(text).replace(/[^\S\r\n]/g, "");
  const gaps = (text: string) => straightened(text).replace(/\r\n?|\n/g, " ");
  return [
    ...(differ((text) => text.replace(/\s/g, "")) ? (["curly quotes"] as const) : []),
    ...(differ(gaps) ? (["spacing"] as const) : []),
    ...(differ(breaks) ? (["line ends"] as const) : []),
  ];
}

/** Finds the run of words, as long as the quotation, that shares the most words with it. */
function similarPassage(text: string, quote: string): string | undefined {
  // Where a script has no spaces, each character counts as a word.
  const pattern = /[\u2e80-\ud7ff]|[^\s"'“”‘’,:;[\]{}\u2e80-\ud7ff]+/g;
  const plain = (word: string) => word.toLowerCase().replace(/[.!?)]$/, "");
  const wanted = (quote.match(pattern) ?? []).map(plain);
  const lacking = new Map<string, number>();
  for (const word of wanted) lacking.set(word, (lacking.get(word) ?? 0) + 1);
  /** Adds a word to the window or takes it out, and returns the change in the number of shared words. */
  const count = (word: string, step: 1 | -1) => {
    const before = lacking.get(word);
    if (before === undefined) return 0;
    lacking.set(word, before - step);
    return (step === 1 ? before > 0 : before >= 0) ? step : 0;
  };

  const stretch: { word: string; index: number }[] = [];
  let [shared, best, passage] = [0, 0, undefined as [number, number] | undefined];
  for (const { 0: found, index } of text.matchAll(pattern)) {
    stretch.push({ word: plain(found), index });
    shared += count(plain(found), 1);
    if (stretch.length > wanted.length) shared += count(stretch.shift()?.word ?? "", -1);
    // Among windows that share as many words, one that starts as the quotation does is the likeliest.
    const score =
      shared === 0 ? 0 : shared + (stretch[0]?.word === wanted[0] ? 0.5 : 0) + stretch.length / (4 * wanted.length);
    if (score > best) [best, passage] = [score, [stretch[0]?.index ?? index, index + found.length]];
  }
  return passage && text.slice(...passage);
}
