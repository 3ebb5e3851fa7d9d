// Whether a quotation states a value in so many words, or the value is somebody's reading of it.

import type { Scalar } from "../../util/json/json.ts";
import { type Place, shownPassage } from "../../util/markdown/as-read.ts";
import { passagesOf } from "../../util/markdown/find-passage.ts";

/** A minus counts as a sign only where it joins no two words or numbers. Spaces group digits only by threes. */
const NUMBER =
  /(?:(?<![\p{L}\d])[-−–])?(?:(?:(?<![A-Za-z\d])\d{1,3}(?:(?:[ '’\u00a0\u2009\u202f]|&nbsp;)\d{3}(?!\d))+|\d+)(?:\\?[.,]\d+)*|(?<![\p{L}\d.])\.\d+)/gu;

/** The zeros of Arabic, Persian, Devanagari, Bengali, Thai and full-width digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

function withAsciiDigits(text: string): string {
  const ascii = (digit: string) => {
    const value = ZEROS.map((zero) => digit.charCodeAt(0) - zero).find((offset) => offset >= 0 && offset < 10);
    return String(value ?? digit);
  };
  return text
    .replace(/\p{Nd}/gu, ascii)
    .replace(/[٫．]/g, ".")
    .replaceAll("٬", ",");
}

/** The comma and the point may each be the decimal mark, where the other then groups the digits. */
function readingsOf(written: string): number[] {
  const digits = written.replace(/[−–]/, "-").replace(/[^\d.,-]/g, "");
  return [
    /^-?\d*(,\d{2,3})*(\.\d+)?$/.test(digits) && !/,\d\d(\.|$)/.test(digits) ? digits.replaceAll(",", "") : [],
    /^-?\d+(\.\d{3})*(,\d+)?$/.test(digits) ? digits.replaceAll(".", "").replace(",", ".") : [],
  ]
    .flat()
    .map(Number);
}

/** The numbers that a passage touches, each whole, since the "31" that is quoted may be the end of "131". */
function numbersAt(text: string, { start, end }: Place): (Place & { written: string })[] {
  const from = Math.max(0, start - 40);
  return [...withAsciiDigits(text.slice(from, end + 40)).matchAll(NUMBER)]
    .map(({ 0: written, index }) => ({ written, start: from + index, end: from + index + written.length }))
    .filter((number) => number.start < end && number.end > start);
}

/** In other scripts, nothing shows where a word ends. */
const WITHIN_WORD = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{2}$/u;

/** Whether a passage is more than a part of a longer number or word, as "4,200" is of "14,200" and "safe" of "unsafe". */
export const isWhole = (text: string, { start, end }: Place): boolean =>
  ![start, end].some((edge) => WITHIN_WORD.test(text.charAt(edge - 1) + text.charAt(edge))) &&
  numbersAt(text, { start, end }).every((number) => number.start >= start && number.end <= end);

export function isStated(value: Scalar, text: string, { start, length }: { start: number; length: number }): boolean {
  const place = { start, end: start + length };
  if (typeof value === "number")
    return numbersAt(text, place).some(({ written }) => readingsOf(written).includes(value));
  if (typeof value !== "string") return true;
  const cutOff = [
    /[\p{L}\d]*$/u.exec(text.slice(Math.max(0, start - 40), start)),
    /^[\p{L}\d]*/u.exec(text.slice(place.end, place.end + 40)),
  ];
  const [before = "", after = ""] = cutOff.map((letters) => letters?.[0]);
  return [text.slice(start, place.end), shownPassage(text, place)].some((passage) => {
    const words = (before + passage + after).toLowerCase();
    const isQuoted = (found: Place) => found.start >= before.length && found.end <= words.length - after.length;
    return [...passagesOf(words, value.toLowerCase())].some((found) => isQuoted(found) && isWhole(words, found));
  });
}
