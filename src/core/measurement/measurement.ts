// What checkout code measures and hands to the ledger, which never reads a file or runs a command itself.

// Each type is inferred from the schema that a server checks it against. Only a server runs the schemas, so all other
// code imports this folder with `import type`.

import * as z from "zod/mini";
import { anyText, changesSchema, count, hash, pathText, texts } from "../input/measured-fields.ts";
import { declarationSchema } from "../verdict/declaration.ts";

/** A worktree on a machine. */
export const placeSchema = z.object({ machine: pathText, worktree: pathText });

export type Place = z.output<typeof placeSchema>;

/** The inputs of a command run. The last three count only under strict binding. */
export const runInputsSchema = z.object({
  declaration: anyText,
  source: hash,
  head: z.optional(anyText),
  index: z.optional(anyText),
  /** Counts the tool calls that may have changed the worktree. */
  calls: z.optional(anyText),
});

export type RunInputs = z.output<typeof runInputsSchema>;

const measuredCheckSchema = z.object({
  name: anyText,
  /** Null where vouch.toml does not name this check. */
  declaration: z.nullable(declarationSchema),
  inputs: runInputsSchema,
  /** The version of the installed packages. It is absent unless the check has run in this worktree. */
  dependencies: z.optional(anyText),
  /** A version of the files that were merged in from the integration branch, and that the checkout has otherwise. */
  overridden: z.optional(anyText),
  max_age_ms: z.nullable(count),
  /** How the source differs from the version `since`, where that version is known on this machine. */
  changes: z.nullable(z.object({ ...changesSchema.shape, since: anyText })),
});

export type MeasuredCheck = z.output<typeof measuredCheckSchema>;

const unmeasuredCheckSchema = z.object({ name: anyText, problem: anyText, fix: anyText });

export type UnmeasuredCheck = z.output<typeof unmeasuredCheckSchema>;

const measuredPathSchema = z.object({
  /** A path inside the checkout is relative to its top. */
  path: anyText,
  state: z.enum(["present", "absent", "unreadable"]),
});

export type MeasuredPath = z.output<typeof measuredPathSchema>;

export type PathState = MeasuredPath["state"];

/** What every measurement of a checkout holds. A kind of requirement may add fields of its own. */
export const baseMeasurementSchema = z.object({
  place: placeSchema,
  checks: z.array(z.union([measuredCheckSchema, unmeasuredCheckSchema])),
  paths: z.array(measuredPathSchema),
  /** What a pass on this measurement says nothing about. */
  not_covered: texts,
});

export type BaseMeasurement = z.output<typeof baseMeasurementSchema>;
