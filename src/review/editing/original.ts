import { chmodSync, chownSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { diffArrays } from "diff";
import { encodingOf } from "../../core/input/decode.ts";
import { unlessDiskFails } from "../../system/files/files.ts";

// The user's file, as bytes.

/** With its byte-order mark and its line ends. Undefined for a file that could not be written back as it is. */
export function rawTextOf(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** `text` as the original is saved. A line that is kept has its own end, and a new one the commonest. */
export function savedLike(original: Uint8Array, text: string): Buffer {
  const [, mark = "", raw = ""] = /^(\uFEFF?)(.*)$/s.exec(rawTextOf(original) ?? "") ?? [];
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
  const encoding = encodingOf(original);
  const bytes = Buffer.from(saved, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** Ends the name of a file that is about to take another's place. */
export const DRAFT = ".vouch-draft";

export const bytesAt = (file: string): Buffer | undefined => unlessDiskFails(() => readFileSync(file));

/** Puts `bytes` in the file's place in one step, with its mode and owner, if it still holds `expected`. */
export function replaceFile(file: string, expected: Buffer, bytes: Buffer): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return false;
  // Always the same name, so that one which a kill left behind is used up.
  const draft = file + DRAFT;
  try {
    rmSync(draft, { force: true });
    writeFileSync(draft, bytes, { flag: "wx", mode: 0o600, flush: true });
    unlessDiskFails(() => chownSync(draft, stats.uid, stats.gid));
    chmodSync(draft, stats.mode);
    if (!bytesAt(file)?.equals(expected)) return false;
    renameSync(draft, file);
    return true;
  } finally {
    rmSync(draft, { force: true });
  }
}
