import { readFileSync, statSync } from "node:fs";
import { diffArrays } from "diff";
import { decoderFor } from "../../core/input/decode.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";

// The user's file, as bytes.

/** Encodes `text` as the original is encoded. An unchanged line keeps its line end, and a new line gets the most common one. */
export function savedLike(original: Uint8Array, text: string): Buffer {
  const decoder = decoderFor(original, { ignoreBOM: true });
  const [, mark = "", raw = ""] = /^(\uFEFF?)(.*)$/s.exec(decoder.decode(original)) ?? [];
  const ends: string[] = raw.match(/\r\n?|\n/g) ?? [];
  const countOf = (end: string) => ends.filter((one) => one === end).length;
  const [usual = "\n"] = ["\n", "\r\n", "\r"].sort((a, b) => countOf(b) - countOf(a));
  const lines = text.split("\n");
  const own: (string | undefined)[] = [];
  let at = 0;
  for (const { count, added, removed } of countOf(usual) === ends.length
    ? []
    : diffArrays(raw.split(/\r\n?|\n/), lines)) {
    for (let line = 0; line < count && !removed; line++) own.push(added ? undefined : ends[at + line]);
    if (!added) at += count;
  }
  const saved =
    mark + lines.map((line, index) => (index === lines.length - 1 ? line : line + (own[index] ?? usual))).join("");
  const { encoding } = decoder;
  const bytes = Buffer.from(saved, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** Ends the name of a file that is about to take another's place. */
export const DRAFT = ".vouch-draft";

export const bytesAt = (file: string): Buffer | undefined => unlessDiskFails(() => readFileSync(file));

/** Puts `bytes` in the file's place in one step, with its mode and owner, if it still holds `expected`. */
export function replaceFile(file: string, expected: Buffer, bytes: Buffer): boolean {
  const like = statSync(file, { throwIfNoEntry: false });
  const onlyIf = () => bytesAt(file)?.equals(expected) ?? false;
  return like !== undefined && writeAtomically(file, bytes, { temporary: file + DRAFT, like, flush: true, onlyIf });
}
