import { VouchError } from "../../core/errors/errors.ts";
import type { OtherField } from "../../core/import/import-formats.ts";
import { LIMITS } from "../../core/input/limits.ts";

// Trackers are loose about types: an id is a number today and a string tomorrow, and a list may be a lone item.

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

/** Turns any value into text. An empty or absent value gives "". */
export function textFrom(value: unknown): string {
  if (typeof value !== "object")
    return String(value ?? "")
      .replace(/\r\n?/g, "\n")
      .trim();
  if (value === null || Object.keys(value).length === 0) return "";
  const isFlat = Array.isArray(value) && value.every((item) => typeof item !== "object");
  if (isFlat) return value.join(", ");
  requireShallow(value);
  return JSON.stringify(value);
}

/** Refuses a value that is nested too deeply to walk by recursion. */
export function requireShallow(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= LIMITS.jsonDepth) {
    const message = `A record is nested deeper than the limit of ${LIMITS.jsonDepth}.`;
    throw new VouchError("invalid_input", message, "Flatten it. Nothing was imported.");
  }
  for (const inner of Object.values(value)) requireShallow(inner, depth + 1);
}

export const textsFrom = (value: unknown): string[] => itemsOf(value).map(textFrom).filter(Boolean);

/** Reads a record's fields and tracks which were read, so that `rest` can keep the others. */
export class FieldReader {
  readonly #fields: Fields;
  readonly #read: Set<string>;

  /** `derived` names the fields to ignore, since they only repeat others. */
  constructor(fields: Fields, derived: readonly string[] = []) {
    this.#fields = fields;
    this.#read = new Set(derived);
  }

  take(name: string): unknown {
    this.#read.add(name);
    return this.#fields[name];
  }

  text(name: string): string {
    return textFrom(this.take(name));
  }

  texts(name: string): string[] {
    return textsFrom(this.take(name));
  }

  rest(): OtherField[] {
    return Object.entries(this.#fields).flatMap(([name, given]) => {
      const value = this.#read.has(name) || given === false ? "" : textFrom(given);
      return value ? { name, value } : [];
    });
  }
}

/** Turns the unread fields of a part, such as a comment, into fields of the task. Each value starts with `which`. */
export const restOfPart = (part: FieldReader, noun: string, which: string): OtherField[] =>
  part.rest().map(({ name, value }) => ({ name: `${noun} ${name}`, value: `${which}: ${value}` }));
