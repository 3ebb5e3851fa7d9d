import { isObject } from "../../util/json/json.ts";
import { toPointer } from "../../util/json/pointer.ts";
import { clip } from "../../util/text/text.ts";
import { LIMITS } from "./limits.ts";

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
