export function encodingOf(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  return mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
}

/** UTF-8, or UTF-16 with a byte-order mark, or failing those Windows-1252; with any line ends as "\n". */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    // In streaming mode, because some Node versions otherwise decode this label as Latin-1.
    text = new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
  return text.replace(/\r\n?/g, "\n");
}

/** Null for what is not text, which like git we tell by a NUL. */
export function textOf(bytes: Uint8Array): string | null {
  const text = decodeText(bytes);
  return text.includes("\0") ? null : text;
}
