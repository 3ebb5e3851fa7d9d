import { textOf } from "../../../core/input/decode.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import type { FileTree } from "../../content/content.ts";

/** One version of a file. */
export interface FileVersion {
  path: string;
  text: string;
  /** Which files that version has. A remembered comparison could not tell if their contents had changed. */
  content: Pick<FileTree, "has">;
}

/** Reads a file as text. Returns null if it is absent, binary or too large to compare. */
export async function textAt(content: FileTree, path: string): Promise<FileVersion | null> {
  const file = content.get(path);
  const bytes = file && (await file.size()) <= LIMITS.comparedFileBytes ? await file.read() : null;
  // Source in another encoding is compared byte for byte, so that no edit hides in bytes that do not decode.
  const text = bytes && (textOf(bytes) ?? bytes.toString("latin1"));
  return text === null || text.includes("\0") ? null : { path, text, content };
}
