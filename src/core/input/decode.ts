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
export function decoderFor(start: Uint8Array, { encoding = "utf-8", ...options }: DecoderOptions = {}) {
  const marked = BYTE_ORDER_MARKS.find(({ mark }) => mark.every((byte, at) => start[at] === byte));
  return new TextDecoder(marked?.encoding ?? encoding, { fatal: true, ...options });
}

const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");

export interface Decoding extends DecoderOptions {
  /** What a refusal calls the text. */
  name: string;
  hint?: string;
}

/** A text that is too long to hold, piece by piece, with every line end as "\n". */
export function* decodeChunks(chunks: Iterable<Uint8Array>, { name, hint, ...options }: Decoding): Generator<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let [line, wasReturn] = [1, false];
  let chunk: Uint8Array | undefined;
  try {
    for (chunk of chunks) {
      decoder ??= decoderFor(chunk, options);
      const text = decoder.decode(chunk, { stream: true });
      if (text === "") continue;
      const piece = withLineFeeds(wasReturn ? text.replace(/^\n/, "") : text);
      for (let at = piece.indexOf("\n"); at >= 0; at = piece.indexOf("\n", at + 1)) line++;
      wasReturn = text.endsWith("\r");
      yield piece;
    }
    chunk = undefined;
    decoder?.decode();
  } catch (cause) {
    if (!decoder || systemCode(cause) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw cause;
    const { encoding } = decoder;
    const message = `${name} is not ${encoding.toUpperCase()} text: line ${line + linesBeforeFault(encoding, chunk)} does not decode.`;
    throw new VouchError("invalid_input", message, hint ?? "Save it as UTF-8.", { cause });
  }
}

/** A chunk may begin inside a character, so a fault in its first three places is passed over if there is a later one. */
function linesBeforeFault(encoding: string, chunk: Uint8Array | undefined): number {
  const text = withLineFeeds(new TextDecoder(encoding).decode(chunk, { stream: true }));
  const fault = text.indexOf("\ufffd", 3);
  return text.slice(0, fault < 0 ? Math.max(0, text.indexOf("\ufffd")) : fault).split("\n").length - 1;
}

/** The text of a user's file, with every line end as "\n". It is refused if it does not decode. */
export const decodeText = (bytes: Uint8Array, decoding: Decoding): string =>
  [...decodeChunks([bytes], decoding)].join("");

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
