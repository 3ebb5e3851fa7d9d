// The inputs of task work, and the pure helpers for its quotations, Markdown and arithmetic.

import * as z from "zod/mini";
import type { Json } from "../../util/json/json.ts";
import { isPointer } from "../../util/json/pointer.ts";
import { parseTime } from "../input/duration.ts";
import { described, filled, line, listOf, name, optional, reference } from "../input/input-fields.ts";
import { faultOf, isReservedKey } from "../input/json-limits.ts";
import { LIMITS } from "../input/limits.ts";

// The parts that the inputs of work's operations have in common.

/** Checks an input as it was given, before a schema can drop a key such as `__proto__` in silence. */
export function exact<S extends z.ZodMiniType>(schema: S, description: string): z.ZodMiniType<z.output<S>, z.input<S>> {
  const isSound = z.superRefine((input, { addIssue }) => {
    // The limit leaves room for the levels of the call around a value. The value's own depth is checked where it is
    // stored.
    const message = input === undefined ? undefined : faultOf(input, LIMITS.jsonDepth + 4);
    if (message) addIssue({ code: "custom", message, input });
  });
  return described(z.pipe(z.unknown().check(isSound), schema as never), description) as never;
}

export const anyJson = () =>
  z.unknown().check(z.refine((value) => value !== undefined, "is required")) as z.ZodMiniType<Json, Json>;

/** Such text is not trimmed, since its spaces are part of it. */
export const verbatim = (limit: number) => z.string().check(z.minLength(1), z.maxLength(limit));

export const quote = () => verbatim(LIMITS.quoteLength).check(z.regex(/\S/, "must not be blank"));

export const pointer = () =>
  z
    .string()
    .check(
      z.maxLength(LIMITS.lineLength),
      z.refine(isPointer, 'must be a JSON Pointer such as /items/0/value, or "" for the root'),
    );

export const identifier = () =>
  z.string().check(
    z.regex(
      /^[A-Za-z][\w.-]{0,127}$/,
      "must start with a letter and have up to 128 letters, digits, dots, underscores and hyphens",
    ),
    z.refine((text) => !isReservedKey(text), "is a reserved name"),
  );

const isFilled = (table: object) => Object.keys(table).length > 0;

export const scalar = () =>
  z.union(
    [z.string().check(z.maxLength(LIMITS.quoteLength)), z.number(), z.boolean(), z.null()],
    "must be text, a number, true, false or null; nested values belong in the deliverable",
  );

export const scalarValues = () => z.record(identifier(), scalar()).check(z.refine(isFilled, "must name a field"));

export const picks = () => z.record(name(), pointer()).check(z.refine(isFilled, "must name a part of the source"));

export const quoted = () => z.strictObject({ ref: reference(), quote: quote() });

export const batchOf = <S extends z.ZodMiniType>(item: S, limit: number = LIMITS.batchLength) =>
  listOf(item, limit).check(z.minLength(1));

export const revisionNumber = () => z.int().check(z.minimum(0), z.maximum(2 ** 31 - 1));

export const reasonField = () => described(line(), "Why");

export const fullField = () => optional(z.boolean(), "Give all of it, however long");

export const freshField = () => optional(z.boolean(), "Check again even if a receipt is current");

export const asOfField = () =>
  optional(
    name().check(
      z.refine(
        (text) => parseTime(text) !== undefined || /^\d{9,15}$/.test(text),
        "must be an ISO date and time, or Unix milliseconds",
      ),
    ),
    "Hide the sources and revisions made after this time",
  );

/** Text to audit or review. Its name is a label, and never read as a path. */
export const target = () =>
  z.strictObject({ name: filled(LIMITS.pathLength), content: z.string().check(z.maxLength(LIMITS.artifactBytes)) });

/** The fields of the operations that checkout code can serve from a file. */
export const fileFields = (description: string) => ({
  file: optional(filled(LIMITS.lineLength), description),
  file_version: optional(line(), "Refuse unless the file is still at this version"),
  file_sha256: optional(name(), "Refuse unless the file still has this hash"),
});
