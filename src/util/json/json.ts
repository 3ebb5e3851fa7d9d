// JSON values, with pointers into them and patches between them.

import { clip } from "../text/text.ts";

export type Scalar = string | number | boolean | null;
export type JsonObject = { [key: string]: Json };
export type Json = Scalar | Json[] | JsonObject;

export const JSON_TYPES = ["string", "number", "boolean", "array", "object", "null"] as const;

export type JsonType = (typeof JSON_TYPES)[number];

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isContainer = (value: unknown): value is Json[] | JsonObject =>
  typeof value === "object" && value !== null;

export function typeOf(value: Json): JsonType {
  return value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as JsonType);
}

/** Looks up an own member only, so that a key such as `toString` finds nothing inherited. */
export function memberOf<Value>(object: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Returns the same text for equal values, whatever the order of their keys. */
export function canonicalKey(value: Json | undefined): string {
  if (!isContainer(value)) return JSON.stringify(value) ?? "absent";
  if (Array.isArray(value)) return `[${value.map(canonicalKey)}]`;
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalKey(value[key])}`)}}`;
}

export const isEqual = (a: Json | undefined, b: Json | undefined): boolean =>
  a === b || (isContainer(a) && isContainer(b) && canonicalKey(a) === canonicalKey(b));

/** Whether two values are equal and have their keys in the same order, so that they print alike. */
export const isIdentical = (a: unknown, b: unknown): boolean =>
  a === b || (isContainer(a) && JSON.stringify(a) === JSON.stringify(b));

export function distinct(values: readonly Json[]): Json[] {
  const seen = new Set<string>();
  return values.filter((value) => seen.size < seen.add(canonicalKey(value)).size);
}

/** Formats a deliverable. Its public hash is taken of exactly this text. */
export const prettyJson = (value: Json): string => `${JSON.stringify(value, null, 2)}\n`;

/** Shortens a value for use inside a message. */
export const briefJson = (value: Json | undefined): string =>
  value === undefined ? "absent" : clip(JSON.stringify(value), 120);
