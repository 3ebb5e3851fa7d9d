import { LIMITS } from "../../core/input/limits.ts";
import { clip } from "../text/text.ts";
import { toPointer } from "./pointer.ts";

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

/** A member of an object, never one that it inherits: `toString` is a name like any other. */
export function memberOf<Value>(object: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** The same text for equal values, whatever the order of their keys. */
export function keyOf(value: Json | undefined): string {
  if (!isContainer(value)) return JSON.stringify(value) ?? "absent";
  if (Array.isArray(value)) return `[${value.map(keyOf)}]`;
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${keyOf(value[key])}`)}}`;
}

export const isEqual = (a: Json | undefined, b: Json | undefined): boolean =>
  a === b || (isContainer(a) && isContainer(b) && keyOf(a) === keyOf(b));

/** Equal, and with their keys in the same order, so that they print alike. */
export const isIdentical = (a: unknown, b: unknown): boolean =>
  a === b || (isContainer(a) && JSON.stringify(a) === JSON.stringify(b));

export function distinct(values: readonly Json[]): Json[] {
  const seen = new Set<string>();
  return values.filter((value) => seen.size < seen.add(keyOf(value)).size);
}

/** The exact text of a deliverable, which its public hash is of. */
export const pretty = (value: Json): string => `${JSON.stringify(value, null, 2)}\n`;

/** A value inside one of our sentences. */
export const brief = (value: Json | undefined): string =>
  value === undefined ? "absent" : clip(JSON.stringify(value), 120);

const RESERVED_KEYS = ["__proto__", "constructor", "prototype"];

export const isReservedKey = (key: string): boolean => RESERVED_KEYS.includes(key);

/** Why a value cannot be kept as it is, or undefined. The complaint follows the value's name in a sentence. */
export function faultOf(value: unknown, depth: number = LIMITS.jsonDepth, path: string[] = []): string | undefined {
  const at = () => (path.length === 0 ? "" : ` at ${clip(toPointer(path), 120)}`);
  if (typeof value === "number")
    return Number.isFinite(value) ? undefined : `has the number ${value}${at()}, which JSON cannot hold`;
  if (typeof value === "string") return value.isWellFormed() ? undefined : `has a broken Unicode character${at()}`;
  if (typeof value === "boolean" || value === null) return undefined;
  if (!Array.isArray(value) && !(isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value))))
    return `has something${at()} that is not JSON`;
  if (path.length >= depth) return `is nested deeper than the limit of ${LIMITS.jsonDepth}`;
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (typeof key === "string" && (isReservedKey(key) || !key.isWellFormed()))
      return `has the key ${JSON.stringify(key)}${at()}, which is not allowed`;
    // As in JSON.stringify, an undefined member is one that was left out.
    const fault =
      member === undefined && typeof key === "string" ? undefined : faultOf(member, depth, [...path, String(key)]);
    if (fault) return fault;
  }
  return undefined;
}
