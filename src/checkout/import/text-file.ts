import { accessSync, closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { VouchError } from "../../core/errors/errors.ts";
import type { Chunks } from "../../core/input/decode.ts";
import { type Decoding, decodeChunks } from "../../core/input/decode.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";
import { readBytes, unlessDiskFails } from "../../system/files/files.ts";

const CHUNK_BYTES = MIB / 16;

/** A user's file, which can be read several times without being held in memory. */
export interface TextFile {
  /** Its name in messages. */
  name: string;
  /** Enough of its start to tell its format. */
  head: string;
  pieces(): Iterable<string>;
}

export const decodingOf = (name: string, encoding: string | undefined): Decoding => ({
  name,
  encoding,
  hint: "Save it as UTF-8, or name its encoding with --encoding, such as windows-1252, windows-1251, shift_jis or utf-16le.",
});

/** `source` is a path, or 0 for standard input. */
export function openTextFile(source: string | 0, name: string, encoding?: string): TextFile {
  const chunks = source !== 0 && isReadableFile(source, name) ? () => chunksOfFile(source) : chunksOfPipe(source);
  const decoding = decodingOf(name, encoding);
  let head = "";
  // The head is decoded leniently, so that a workbook or a database gets a better message than a decoding error.
  for (const piece of decodeChunks(chunks, { ...decoding, fatal: false })) {
    head += piece;
    if (head.length >= 4 * CHUNK_BYTES) break;
  }
  return { name, head, pieces: () => decodeChunks(chunks, decoding) };
}

function isReadableFile(path: string, name: string): boolean {
  const stats = unlessDiskFails(() => {
    accessSync(path, constants.R_OK);
    return statSync(path);
  });
  if (stats && stats.size > LIMITS.importBytes) throw tooLarge(name, LIMITS.importBytes);
  return stats?.isFile() ?? false;
}

function* chunksOfFile(path: string): Generator<Uint8Array> {
  const [fd, buffer] = [openSync(path, "r"), Buffer.allocUnsafe(CHUNK_BYTES)];
  try {
    for (let length = readSync(fd, buffer); length > 0; length = readSync(fd, buffer)) yield buffer.subarray(0, length);
  } finally {
    closeSync(fd);
  }
}

/** Buffers input that can be read only once. An unreadable path ends up here too, and `readBytes` refuses it. */
function chunksOfPipe(source: string | 0): Chunks {
  const bytes = readBytes(source, LIMITS.importPipeBytes);
  return function* () {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
  };
}

export function* readLines({ name, pieces }: TextFile): Generator<string> {
  let rest = "";
  for (const piece of pieces()) {
    const lines = piece.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
    if (rest.length > LIMITS.importRecordBytes) throw tooLarge(`A line of ${name}`, LIMITS.importRecordBytes);
  }
  yield rest;
}

export const tooLarge = (what: string, limit: number): VouchError =>
  new VouchError("too_large", `${what} is over the limit of ${limit / MIB} MiB.`, "Split it, and import each part.");

/** Matches the line with which git, or Jujutsu, opens or closes a conflict. */
export const CONFLICT_MARKER = /(?<![^\n])(?:<{7,}|>{7,})(?!\S)/;

export const conflictAt = (name: string, place: string): VouchError =>
  new VouchError(
    "invalid_input",
    `${name}, ${place}, is the marker of a merge conflict.`,
    "Resolve the conflict, and import it again. Nothing was imported.",
  );

/** For a format in which no line can start like a marker. */
export function requireNoConflict({ name, pieces }: Omit<TextFile, "head">): void {
  let [line, start] = [1, ""];
  for (const piece of pieces()) {
    const text = start + piece;
    const at = text.search(CONFLICT_MARKER);
    line += (at < 0 ? text : text.slice(0, at)).split("\n").length - 1;
    if (at >= 0) throw conflictAt(name, `line ${line}`);
    // A marker may straddle two pieces.
    const last = text.lastIndexOf("\n") + 1;
    start = text.slice(last, last + 8);
  }
}
