// What a runner reports of the checks that it ran on a commit.

import * as z from "zod/mini";
import { anyText, columnCount, count, hash, pathText } from "../input/measured-fields.ts";
import { runConcernSchema, runResultSchema } from "../verdict/run-evidence.ts";
import { objectId } from "./kept-content.ts";

const witnessedCheckSchema = z.object({
  name: anyText,
  /** The version of its declaration. Null where that is not known. */
  declaration: z.nullable(anyText),
  passed: z.boolean(),
  /** Set where all that failed also fails at the base. */
  fails_at_base: z.optional(z.boolean()),
  reason: z.nullable(anyText),
  /** Its `id` is null where the ledger does not have the run's log. */
  run: z.object({
    id: z.nullable(anyText),
    command: anyText,
    duration_ms: z.nullable(count),
    tests: runResultSchema.shape.tests,
  }),
  concerns: z.array(runConcernSchema),
});

export type WitnessedCheck = z.output<typeof witnessedCheckSchema>;

/** A change is matched with handoffs by its content. `id` is null for a file that it removes, and `edit` is the `editKey` of one that it edits. */
const changeSchema = z.object({
  /** Null where the files were not those of a commit. */
  tree: z.nullable(objectId),
  files: z.array(z.object({ path: pathText, id: z.nullable(objectId), edit: z.optional(hash) })),
});

export type WitnessedChange = z.output<typeof changeSchema>;

export const witnessFactsSchema = z.object({
  commit: objectId,
  /** The page of the job. */
  url: z.nullable(pathText.check(z.regex(/^https?:\/\//, "must be a URL"))),
  checks: z.array(witnessedCheckSchema),
  /** A landing knows whose work it has judged. */
  of: z.union([changeSchema, z.object({ handoffs: z.array(z.object({ task: anyText, handoff: columnCount })) })]),
});

export type WitnessFacts = z.output<typeof witnessFactsSchema>;

export const concernsOfChangeSchema = z.object({ concerns: z.array(runConcernSchema), of: changeSchema });

export type ConcernsOfChange = z.output<typeof concernsOfChangeSchema>;
