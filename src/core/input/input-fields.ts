// What callers may give: the common fields, their limits, and the parsers of ids, durations, text and JSON.

import * as z from "zod/mini";
import { LIMITS } from "./limits.ts";

/** Building schemas is a good part of a command's time, so the common ones are built once and shared. */
function shared<Key, Schema>(build: (key: Key) => Schema): (key: Key) => Schema {
  const built = new Map<Key, Schema>();
  return (key) => built.get(key) ?? (built.set(key, build(key)).get(key) as Schema);
}

function withDescription<S extends z.ZodMiniType>(schema: S, description: string): S {
  z.globalRegistry.add(schema, { description });
  return schema;
}

/** A copy of the schema, with the sentence that help pages and tool listings show for it. */
export function described<S extends z.ZodMiniType>(schema: S, description: string): S {
  return withDescription(schema.clone(schema.def) as S, description);
}

export function optional<S extends z.ZodMiniType>(schema: S, description: string): z.ZodMiniOptional<S> {
  return withDescription(z.optional(schema), description);
}

/** Text that both databases store unchanged: PostgreSQL has no NUL, and UTF-8 no lone surrogates. */
const storable = shared<void, z.ZodMiniString<string>>(() =>
  z.string().check(
    z.trim(),
    z.refine(
      (value) => !value.includes("\0") && value.isWellFormed(),
      "must not hold a NUL or a broken Unicode character",
    ),
  ),
);

const textUpTo = shared((limit: number) => storable().check(z.maxLength(limit)));

const filledUpTo = shared((limit: number) => storable().check(z.maxLength(limit), z.minLength(1)));

export const text = (limit: number = LIMITS.textLength): z.ZodMiniString<string> => textUpTo(limit);

export const filled = (limit: number = LIMITS.textLength): z.ZodMiniString<string> => filledUpTo(limit);

export const name = (): z.ZodMiniString<string> => filled(LIMITS.nameLength);

export const line = (): z.ZodMiniString<string> => filled(LIMITS.lineLength);

export function checkName(): z.ZodMiniString<string> {
  const rule = "must be up to 40 lower-case letters, digits and hyphens";
  return z.string().check(z.regex(/^[a-z0-9][a-z0-9-]{0,39}$/, rule));
}

export function spaceName(): z.ZodMiniString<string> {
  const rule = "must be up to 40 lower-case letters, digits, dots, hyphens and underscores";
  return z.string().check(z.regex(/^[a-z0-9][a-z0-9._-]{0,39}$/, rule));
}

export const spaceField = (description = "The space (default: the one you work in)") =>
  optional(spaceName(), description);

/** An id, or a path with its prefix. */
export const reference = (): z.ZodMiniString<string> => filled(LIMITS.pathLength + "asset:".length);

export const positive = (limit = 2 ** 31 - 1) => z.int().check(z.minimum(1), z.maximum(limit));

const listsOf = shared((item: z.ZodMiniType) => shared((limit: number) => z.array(item).check(z.maxLength(limit))));

export function listOf<S extends z.ZodMiniType>(item: S, limit: number = LIMITS.listLength): z.ZodMiniArray<S> {
  return listsOf(item)(limit) as z.ZodMiniArray<S>;
}

export const taskId = (): z.ZodMiniString<string> => described(name(), "The task, such as T-7");

export const heldTaskId = (): z.ZodMiniOptional<z.ZodMiniString<string>> =>
  optional(name(), "The task (default: the one you hold)");
