import { encodingOf } from "./decode.ts";

/** Gives the bytes from the start, on each call. */
export type Chunks = () => Iterable<Uint8Array>;

/** The encoding in which `decodeText` would read these bytes. */
export function encodingOfChunks(chunks: Chunks): string {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const decodes = (chunk?: Uint8Array) => {
    try {
      decoder?.decode(chunk, { stream: chunk !== undefined });
      return true;
    } catch {
      return false;
    }
  };
  for (const chunk of chunks()) {
    decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    if (!decodes(chunk)) return "windows-1252";
  }
  return decodes() ? (decoder?.encoding ?? "utf-8") : "windows-1252";
}

/** What `decodeText` gives, in pieces, for a text that is too long to hold. */
export function* decodeChunks(chunks: Chunks, encoding: string): Generator<string> {
  const decoder = new TextDecoder(encoding);
  let wasReturn = false;
  for (const chunk of chunks()) {
    const text = decoder.decode(chunk, { stream: true });
    if (text === "") continue;
    yield (wasReturn ? text.replace(/^\n/, "") : text).replace(/\r\n?/g, "\n");
    wasReturn = text.endsWith("\r");
  }
}
