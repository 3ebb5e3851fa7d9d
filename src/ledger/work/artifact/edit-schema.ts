import * as z from "zod/mini";
import { line, reference } from "../../../core/input/input-fields.ts";
import { anyJson, identifier, picks, pointer } from "../../../core/work/work-fields.ts";

export function sourceEditFields() {
  const coverage = z.strictObject({ id: identifier(), requirement: line(), scopePath: z.optional(pointer()) });
  return { path: pointer(), ref: reference(), pick: picks(), coverage: z.optional(coverage) };
}

export function editSchema() {
  const [path, value, reason] = [pointer(), anyJson(), line()];
  return z.discriminatedUnion(
    "op",
    [
      z.strictObject({ op: z.literal("set"), path, value }),
      z.strictObject({ op: z.literal("append"), path, value }),
      z.strictObject({ op: z.literal("replace"), path, value, reason, scopePath: z.optional(path) }),
      z.strictObject({ op: z.literal("remove"), path, reason }),
      z.strictObject({ op: z.literal("source"), ...sourceEditFields() }),
      z.strictObject({
        op: z.literal("project"),
        path,
        scopePath: path,
        reason,
        entries: z.optional(z.array(value)),
        followScope: z.optional(z.boolean()),
      }),
    ],
    "must be set, append, replace, remove, source or project",
  );
}

export type Edit = z.output<ReturnType<typeof editSchema>>;
