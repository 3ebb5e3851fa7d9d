import { canonicalKey, isContainer, isEqual, isObject, type Json, memberOf } from "../../../util/json/json.ts";
import { grouped } from "../../../util/text/text.ts";

// Matches the rows of a rewritten array to the rows that it had before.

/** A row that has one of these is whatever has the same value there, however else it changes. */
export const IDENTITY_KEYS = ["id", "key"];

const valuesAt = (rows: readonly Json[], key: string) =>
  rows.map((row) => (isObject(row) ? memberOf(row, key) : undefined));

/** Each old row's new index by one member, if that tells all rows apart before and after. */
function indexesBy(key: string, before: readonly Json[], after: readonly Json[]): (number | null)[] | undefined {
  const isName = (value: Json | undefined) =>
    IDENTITY_KEYS.includes(key) ? value !== undefined && !isContainer(value) : typeof value === "string";
  const [olds, news] = [valuesAt(before, key), valuesAt(after, key)];
  if (![olds, news].every((names) => names.every(isName) && new Set(names).size === names.length)) return undefined;
  const indexes = new Map(news.map((name, index) => [name, index]));
  return olds.map((name) => indexes.get(name) ?? null);
}

function indexesOfUnchanged(before: readonly Json[], after: readonly Json[]): (number | null)[] {
  const placesIn = (rows: readonly Json[]) => grouped([...rows.keys()], (index) => canonicalKey(rows[index]));
  const [oldPlaces, newPlaces] = [placesIn(before), placesIn(after)];
  return before.map((row, index) => {
    const [olds, news] = [oldPlaces(canonicalKey(row)), newPlaces(canonicalKey(row))];
    if (isEqual(row, after[index]) && (before.length === after.length || olds.length === news.length)) return index;
    return olds.length === 1 && news.length === 1 ? (news[0] ?? null) : null;
  });
}

/** A row counts as the same only if at most one of its members differs. */
function isSlightEdit(old: Json, now: Json | undefined): boolean {
  if (!isObject(old) || !isObject(now)) return true;
  return Object.keys(old).filter((key) => !isEqual(memberOf(old, key), memberOf(now, key))).length <= 1;
}

/**
 * Gives each old row's new index, or null. Rows are matched by their id; else by being unchanged; else by the text
 * member that distinguishes most of them; else, where no row moved, by a slight edit in place.
 */
export function align(before: readonly Json[], after: readonly Json[]): (number | null)[] {
  const byId = IDENTITY_KEYS.map((key) => indexesBy(key, before, after)).find(Boolean);
  if (byId) return byId;
  const found = (indexes: (number | null)[]) => indexes.filter((index) => index !== null).length;
  const labels = Object.keys(isObject(before[0]) ? before[0] : {}).map((key) => indexesBy(key, before, after) ?? []);
  const [best = [], ...rivals] = labels.sort((a, b) => found(b) - found(a));
  // Where two equally good members disagree on a row, it stays unmatched.
  const byLabel = (index: number) =>
    rivals.some((rival) => found(rival) === found(best) && (rival[index] ?? best[index]) !== best[index])
      ? null
      : (best[index] ?? null);
  const told = indexesOfUnchanged(before, after).map((now, index) => now ?? byLabel(index));
  const isInPlace = before.length === after.length && told.every((now, index) => now === null || now === index);
  return told.map(
    (now, index) => now ?? (isInPlace && isSlightEdit(before[index] as Json, after[index]) ? index : null),
  );
}
