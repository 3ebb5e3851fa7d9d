// A test may check one field of a result, such as an object, a struct or a tuple.

import type { Example } from "../examples.ts";
import { resultSpelling, type Value } from "../values.ts";

const isPair = (value: Value): value is [string, Value] =>
  Array.isArray(value) && value.length === 2 && typeof value[0] === "string" && /^\.?[a-z_]\w*$/i.test(value[0]);

/** A value, and all that lies within it. */
export const partsOf = (value: Value): Value[] =>
  typeof value === "string" ? [value] : [value, ...value.flatMap(partsOf)];

const plain = (name: string) => name.replace(/[._]/g, "").toLowerCase();

/** Whether a result has what an example expects of a field. Where none has that name, they may be given by position. */
export function hasField(result: Value, { field, expected }: Example): boolean {
  if (field === undefined || typeof result === "string") return false;
  const parts = partsOf(result);
  const named = parts.filter(isPair).filter(([name]) => plain(name) === plain(field));
  const values = named.length > 0 ? named.map(([, value]) => value) : parts;
  return values.some((value) => resultSpelling(value) === resultSpelling(expected));
}
