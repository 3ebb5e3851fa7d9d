import type * as z from "zod/mini";
import { isObject, type Json, memberOf } from "../util/json/json.ts";

type Schema = z.core.JSONSchema._JSONSchema | undefined;

/** Models often give one text where a list is wanted, and some harnesses pass a list on as its JSON. */
export function withLists(value: Json, schema: Schema): Json {
  if (typeof schema !== "object") return value;
  const choices = (schema.anyOf ?? schema.oneOf ?? [schema]).filter(({ type }) => type !== "null");
  const list = choices.find(({ type }) => type === "array");
  if (list && typeof value === "string" && choices.length === 1) return listIn(value);
  if (list && Array.isArray(value))
    return value.map((item) => withLists(item, Array.isArray(list.items) ? undefined : list.items));
  const tables = choices.filter(({ properties }) => properties);
  if (tables.length !== 1 || !isObject(value)) return value;
  const fields = tables[0]?.properties ?? {};
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, withLists(inner, memberOf(fields, key))]),
  );
}

function listIn(text: string): Json[] {
  try {
    const parsed: unknown = JSON.parse(text);
    if (Array.isArray(parsed) && parsed.every((item) => typeof item === "string" || isObject(item))) return parsed;
  } catch {
    // It is ordinary text.
  }
  return [text];
}
