// Whether a quotation states a value in so many words, or the value is somebody's reading of it.

import type { Scalar } from "../../util/json/json.ts";
import { findPassage } from "../../util/markdown/find-passage.ts";

/** A minus counts as a sign only where it joins no two words or numbers. */
const NUMBER = /(?:(?<![\p{L}\d])[-−])?(?:\d+(?:[.,]\d+|[ '’\u00a0\u202f]\d{3}(?!\d))*|(?<![\p{L}\d.])\.\d+)/gu;

/** The comma and the point may each be the decimal mark, where the other then groups the digits. */
function readingsOf(written: string): number[] {
  const digits = written.replace("−", "-").replace(/[^\d.,-]/g, "");
  return [
    /^-?\d*(,\d{2,3})*(\.\d+)?$/.test(digits) && !/,\d\d(\.|$)/.test(digits) ? digits.replaceAll(",", "") : [],
    /^-?\d+(\.\d{3})*(,\d+)?$/.test(digits) ? digits.replaceAll(".", "").replace(",", ".") : [],
  ]
    .flat()
    .map(Number);
}

/** The source's whole text is given, since the "31" that is quoted may be the end of "131". */
export function isStated(value: Scalar, text: string, { start, length }: { start: number; length: number }): boolean {
  if (typeof value === "string")
    return findPassage(text.slice(start, start + length).toLowerCase(), value.toLowerCase()) !== undefined;
  if (typeof value !== "number") return true;
  const from = Math.max(0, start - 40);
  return [...text.slice(from, start + length + 40).matchAll(NUMBER)].some(({ 0: written, index }) => {
    const isQuoted = from + index < start + length && from + index + written.length > start;
    return isQuoted && readingsOf(written).includes(value);
  });
}
