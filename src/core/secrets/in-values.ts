// Masks the secrets in a call's input, in what was measured, or in a reply.

import { textOf } from "../input/decode.ts";
import { LIMITS } from "../input/limits.ts";
import { hasUnusualWord } from "./plain-words.ts";
import type { SecretMask } from "./secrets.ts";

/** Says by the name of its field, and by whether that is at the top, whether a string is text. Ids, hashes and paths must stay as they are. */
export type TextFields = (field: string, isAtTop: boolean) => boolean;

const NAMING = "id task after parent cursor cwd path file from key".split(" ");
const WRITTEN = "text content log message reason command run env diff lines failures retried".split(" ");

/** Below the top, an input may hold a user's own JSON, whose fields can have any name. */
export const OF_INPUT: TextFields = (field, isAtTop) =>
  !isAtTop || !(NAMING.includes(field) || ["_id", "_version", "sha256"].some((end) => field.endsWith(end)));

export const OF_RESULTS: TextFields = (field) => WRITTEN.includes(field);

/** A copy with each text changed. Whatever holds no change is shared with the original. */
export function withTexts<T>(value: T, isText: TextFields, change: (text: string) => string): T {
  function walk(inner: unknown, field: string, depth: number): unknown {
    if (typeof inner === "string") {
      if (!isText(field, depth === 1)) return inner;
      return depth === 1 && field.endsWith("_base64") ? inBase64(inner, change) : change(inner);
    }
    const isPlain = Array.isArray(inner) || (inner && Object.getPrototypeOf(inner) === Object.prototype);
    // No operation accepts what lies deeper.
    if (!isPlain || depth > 2 * LIMITS.jsonDepth) return inner;
    const members = Object.entries(inner as object);
    const changed = members.map(([name, one]) => walk(one, Array.isArray(inner) ? field : name, depth + 1));
    if (members.every(([, one], index) => one === changed[index])) return inner;
    return Array.isArray(inner) ? changed : Object.fromEntries(members.map(([name], index) => [name, changed[index]]));
  }
  return walk(value, "", 0) as T;
}

function inBase64(encoded: string, change: (text: string) => string): string {
  const bytes = Buffer.from(encoded, "base64");
  const decoded = textOf(bytes);
  if (decoded === null && bytes.includes(0)) return encoded;
  // Secrets are ASCII, so text in an unknown encoding can be masked byte by byte.
  const text = decoded ?? bytes.toString("latin1");
  const changed = change(text);
  return changed === text ? encoded : Buffer.from(changed, decoded === null ? "latin1" : "utf8").toString("base64");
}

/** The filter is loaded only if some text could hold a secret, which spares everyday commands its cost. */
export async function withoutSecrets<T>(value: T, isText: TextFields, load: () => Promise<SecretMask>): Promise<T> {
  let isPlain = true;
  withTexts(value, isText, (text) => {
    isPlain &&= !hasUnusualWord(text);
    return text;
  });
  return isPlain ? value : withTexts(value, isText, (await load()).maskProse);
}
