// The one place where bytes become text. A byte-order mark is honoured, and no encoding is ever guessed.

import { quoted } from "../../util/text/text.ts";
import { systemCode, VouchError } from "../errors/errors.ts";

const BYTE_ORDER_MARKS = [
  { encoding: "utf-8", mark: [0xef, 0xbb, 0xbf] },
  { encoding: "utf-16le", mark: [0xff, 0xfe] },
  { encoding: "utf-16be", mark: [0xfe, 0xff] },
];

interface DecoderOptions {
  /** For bytes that start with no byte-order mark. Default: UTF-8. */
  encoding?: string | undefined;
  /** With false, bytes that do not decode become U+FFFD. That suits what a program wrote, and text that is only searched. */
  fatal?: boolean;
  ignoreBOM?: boolean;
}

/** A decoder for the text that begins with `start`. */
export function decoderFor(
  start: Uint8Array,
  { encoding = "utf-8", fatal = true, ignoreBOM = false }: DecoderOptions = {},
) {
  const marked = BYTE_ORDER_MARKS.find(({ mark }) => mark.every((byte, at) => start[at] === byte));
  return new TextDecoder(marked?.encoding ?? encoding, { fatal, ignoreBOM });
}

const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");

export interface Decoding extends DecoderOptions {
  /** What a refusal calls the text. */
  name: string;
  hint?: string;
}

/** Gives a text's bytes from the start, on each call. */
export type Chunks = () => Iterable<Uint8Array>;

/** A text that is too long to hold, piece by piece, with every line end as "\n". */
export function* decodeChunks(chunks: Chunks, decoding: Decoding): Generator<string> {
  const { name, hint = "Save it as UTF-8." } = decoding;
  try {
    let isFirst = true;
    for (const piece of piecesOf(chunks(), decoding)) {
      // ASCII in UTF-16 is valid UTF-8, with a NUL beside each letter.
      if (isFirst && decoding.fatal !== false && /^\0?[^\0]\0[^\0]\0/.test(piece))
        throw new VouchError("invalid_input", `${name} seems to be UTF-16 without a byte-order mark.`, hint);
      isFirst = false;
      yield piece;
    }
  } catch (cause) {
    if (!isUndecodable(cause)) throw cause;
    const [start = new Uint8Array()] = chunks();
    const encoding = decoderFor(start, decoding).encoding.toUpperCase();
    const message = `${name} is not ${encoding} text: line ${lineOfFault(chunks, decoding)} does not decode.`;
    throw new VouchError("invalid_input", message, hint, { cause });
  }
}

const isUndecodable = (error: unknown) => systemCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA";

function* piecesOf(chunks: Iterable<Uint8Array>, options: DecoderOptions): Generator<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let wasReturn = false;
  for (const chunk of chunks) {
    decoder ??= decoderFor(chunk, options);
    const text = decoder.decode(chunk, { stream: true });
    if (text === "") continue;
    yield withLineFeeds(wasReturn ? text.replace(/^\n/, "") : text);
    wasReturn = text.endsWith("\r");
  }
  decoder?.decode();
}

/** The decoder does not say where it failed, so the text is decoded again, a line at a time. */
function lineOfFault(chunks: Chunks, options: DecoderOptions): number {
  function* lines(): Generator<Uint8Array> {
    for (const chunk of chunks())
      for (const [line] of Buffer.from(chunk)
        .toString("latin1")
        .matchAll(/[^\r\n]*[\r\n]\0?|[^\r\n]+/g))
        yield Buffer.from(line, "latin1");
  }
  let line = 1;
  try {
    for (const piece of piecesOf(lines(), options)) line += piece.split("\n").length - 1;
  } catch (error) {
    if (!isUndecodable(error)) throw error;
  }
  return line;
}

/** The text of a user's file, with every line end as "\n". It is refused if it does not decode. */
export const decodeText = (bytes: Uint8Array, decoding: Decoding): string =>
  [...decodeChunks(() => [bytes], decoding)].join("");

/** The same for text that is only searched, where a stray byte does no harm. */
export const decodeLoosely = (bytes: Uint8Array): string =>
  withLineFeeds(decoderFor(bytes, { fatal: false }).decode(bytes));

/** The text of a file that need not be one. Null if it does not decode or, as git tells binary files, holds a NUL. */
export function textOf(bytes: Uint8Array): string | null {
  try {
    const text = decoderFor(bytes).decode(bytes);
    return text.includes("\0") ? null : withLineFeeds(text);
  } catch {
    return null;
  }
}

/** What to say of a file for which `textOf` gave null. */
export const NOT_TEXT = "not text in UTF-8 or UTF-16";

/** Refuses a name that the Encoding Standard does not have. */
export function knownEncoding(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch (cause) {
    const hint = "Use one such as windows-1252, windows-1251, shift_jis, gbk, big5, euc-kr, macintosh or utf-16le.";
    throw new VouchError("invalid_input", `There is no encoding ${quoted(name)}.`, hint, { cause });
  }
}
