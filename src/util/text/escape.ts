import { clip } from "./text.ts";

/** Matches control characters that JSON does not escape, line separators, and the marks that reverse text direction. */
const INVISIBLE = /[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

export const spelled = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;

const escapeInvisible = (text: string) => text.replace(INVISIBLE, spelled);

/** An escaped line break. Only `indented` restores it, so a user's text cannot forge a line of Vouch's output. */
const LINE_BREAK = "␊";

export function escapeControls(text: string): string {
  return escapeInvisible(text).replace(/[^\t -\uffff]/g, (control) =>
    String.fromCharCode(0x2400 + control.charCodeAt(0)),
  );
}

/** Escapes every string in a value. Renderers are given only such copies, so none can forget to escape. */
export function escapedCopy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_, item: unknown) =>
    typeof item === "string" ? escapeControls(item) : item,
  );
}

export function indented(text: string, indent = "  "): string[] {
  return text.split(LINE_BREAK).map((line) => `${indent}${line}`.trimEnd());
}

export function jsonLine(value: unknown): string {
  return `${escapeInvisible(JSON.stringify(value))}\n`;
}

/** Shortens a text until it takes at most so many bytes, also when it is escaped for JSON or a terminal. */
export function clipEscaped(text: string, bytes: number): string {
  let length = Math.min(text.length, bytes);
  while (6 * length > bytes && Buffer.byteLength(jsonLine(clip(text, length))) > bytes)
    length = Math.floor(0.9 * length);
  return clip(text, length);
}

/** Does the job of `RegExp.escape`, which Node 20 lacks. Not for use inside a character class. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** In a SARIF message, brackets would make a link and braces a placeholder. */
export const sarifMessage = (text: string): { text: string } => ({
  text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&"),
});
