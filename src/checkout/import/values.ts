import { VouchError } from "../../core/errors/errors.ts";
import type { OtherField } from "../../core/import/import-formats.ts";
import { LIMITS } from "../../core/input/limits.ts";

// Trackers are loose about types: an id is a number today and a string tomorrow, and a list may be a lone item.

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

/** Any value as text, which is empty for one that says nothing. */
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

/** For a value that is about to be walked by recursion. */
export function requireShallow(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= LIMITS.jsonDepth) {
    const message = `A record is nested deeper than the limit of ${LIMITS.jsonDepth}.`;
    throw new VouchError("invalid_input", message, "Flatten it. Nothing was imported.");
  }
  for (const inner of Object.values(value)) requireShallow(inner, depth + 1);
}

export const textsFrom = (value: unknown): string[] => itemsOf(value).map(textFrom).filter(Boolean);

/** A record that knows which of its fields have been read, so that none of the others goes missing. */
export class Reading {
  readonly #fields: Fields;
  readonly #read: Set<string>;

  /** `derived` are the fields that only repeat others. */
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

/** What is left of a part of a record, such as a comment, as fields of the whole. Each value says `which` part it is of. */
export const restOfPart = (part: Reading, noun: string, which: string): OtherField[] =>
  part.rest().map(({ name, value }) => ({ name: `${noun} ${name}`, value: `${which}: ${value}` }));
