// A test may check one field of a result, such as an object, a struct or a tuple.

import type { Example } from "../examples.ts";
import { isField, resultSpelling, type Value } from "../values.ts";

/** A value, and all that lies within it. */
export const partsOf = (value: Value): Value[] =>
  typeof value === "string" ? [value] : [value, ...value.flatMap(partsOf)];

const plain = (name: string) => name.replace(/[._]/g, "").toLowerCase();

/** Whether a result has what an example expects of a field. Where none has that name, they may be given by position. */
export function hasField(result: Value, { field, expected }: Example): boolean {
  if (field === undefined || typeof result === "string") return false;
  const parts = partsOf(result);
  const named = parts.filter(isField).filter(([name]) => plain(name) === plain(field));
  const values = named.length > 0 ? named.map(([, value]) => value) : parts;
  return values.some((value) => resultSpelling(value) === resultSpelling(expected));
}
