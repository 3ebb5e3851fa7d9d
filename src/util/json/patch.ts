import { isIdentical, isObject, type Json, type JsonObject, memberOf } from "./json.ts";

/** The difference between two values, including the order of their keys. This is a stored format. */
export type Patch =
  /** Replaces the whole value. */
  | { is: Json }
  /** Patches an object's members, where null drops one. `order` lists all keys if their order changes. */
  | { members: [key: string, patch: Patch | null][]; order?: string[] }
  /** Patches some rows of an array. */
  | { rows: [index: number, patch: Patch][] }
  | { splice: [start: number, dropped: number, added: Json[]] };

/** Returns undefined if the two values are identical. */
export function patchBetween(from: Json, to: Json): Patch | undefined {
  if (from === to) return undefined;
  if (Array.isArray(from) && Array.isArray(to)) return arrayPatch(from, to);
  return isObject(from) && isObject(to) ? objectPatch(from, to) : { is: to };
}

function arrayPatch(from: Json[], to: Json[]): Patch | undefined {
  if (from.length === to.length) {
    const rows = to.flatMap((row, index): [number, Patch][] => {
      const patch = patchBetween(from[index] as Json, row);
      return patch ? [[index, patch]] : [];
    });
    return rows.length === 0 ? undefined : { rows };
  }
  const shorter = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < shorter && isIdentical(from[head], to[head])) head++;
  while (head + tail < shorter && isIdentical(from.at(-1 - tail), to.at(-1 - tail))) tail++;
  return { splice: [head, from.length - head - tail, to.slice(head, to.length - tail)] };
}

function objectPatch(from: JsonObject, to: JsonObject): Patch | undefined {
  const members: [string, Patch | null][] = Object.keys(from)
    .filter((key) => !Object.hasOwn(to, key))
    .map((key) => [key, null]);
  for (const [key, value] of Object.entries(to)) {
    const patch = Object.hasOwn(from, key) ? patchBetween(from[key] as Json, value) : { is: value };
    if (patch) members.push([key, patch]);
  }
  const order = Object.keys(to);
  const usual = [
    ...Object.keys(from).filter((key) => Object.hasOwn(to, key)),
    ...order.filter((key) => !Object.hasOwn(from, key)),
  ];
  if (!isIdentical(usual, order)) return { members, order };
  return members.length === 0 ? undefined : { members };
}

export function applyPatch(value: Json | undefined, patch: Patch): Json {
  if ("is" in patch) return patch.is;
  if ("splice" in patch) {
    const [[start, dropped, added], rows] = [patch.splice, value as Json[]];
    return [...rows.slice(0, start), ...added, ...rows.slice(start + dropped)];
  }
  if ("rows" in patch) {
    const rows = [...(value as Json[])];
    for (const [index, inner] of patch.rows) rows[index] = applyPatch(rows[index], inner);
    return rows;
  }
  const members = new Map(Object.entries(value as JsonObject));
  for (const [key, inner] of patch.members) {
    if (inner === null) members.delete(key);
    else members.set(key, applyPatch(memberOf(value as JsonObject, key), inner));
  }
  return Object.fromEntries((patch.order ?? [...members.keys()]).map((key) => [key, members.get(key) as Json]));
}
