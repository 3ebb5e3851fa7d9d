import { textOf } from "../../../core/input/decode.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import type { Content } from "../../content/content.ts";

/** One version of a file. */
export interface TextFile {
  path: string;
  text: string;
  /** All the files of that version. */
  content: Content;
}

/** The text of a file. Null where it is absent, binary or too large to compare. */
export async function textAt(content: Content, path: string): Promise<TextFile | null> {
  const file = content.get(path);
  const bytes = file && file.size() <= LIMITS.comparedFileBytes ? await file.read() : null;
  // Source in an older encoding is compared byte for byte, so that no edit hides in what does not decode.
  const text = bytes && (textOf(bytes) ?? bytes.toString("latin1"));
  return text === null || text.includes("\0") ? null : { path, text, content };
}
