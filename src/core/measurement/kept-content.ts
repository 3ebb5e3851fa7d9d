// The content that a task started from or was handed off with, as checkout code has kept it.

import * as z from "zod/mini";
import { anyText, columnText, count, hash, texts } from "../input/measured-fields.ts";
import { placeSchema } from "./measurement.ts";

// Other clients hand these two to git, which must not take them for options.
export const objectId = anyText.check(z.regex(/^[0-9a-f]{40,64}$/, "must be a git object id"));
export const branchName = columnText.check(z.regex(/^[^-]/, "must be a branch"));

const omittedFileSchema = z.object({ path: anyText, id: objectId, mode: anyText, size: count });

export type OmittedFile = z.output<typeof omittedFileSchema>;

/** The exact content of a checkout, as a commit in the ledger folder's own git store. */
const keptContentSchema = z.object({
  branch: z.nullable(branchName),
  /** The commit that was checked out. Null before the first commit. */
  base: z.nullable(objectId),
  snapshot: hash,
  commit: objectId,
  tree: objectId,
  /** Files over the size limit, which the tree lacks. */
  omitted: texts,
  /** What those files were. It is absent if there are none, and in what format 1 stored. */
  omitted_files: z.optional(z.array(omittedFileSchema)),
});

export type KeptContent = z.output<typeof keptContentSchema>;

/** The branch that work is merged into, and the newest of its commits that the checkout had. */
const integrationSchema = z.object({ branch: branchName, base: objectId });

export type Integration = z.output<typeof integrationSchema>;

/** What a task started from. */
export const baselineSchema = z.object({
  ...keptContentSchema.shape,
  integration: z.nullable(integrationSchema),
  /** Whether the content was exactly that of its base. */
  is_base: z.optional(z.boolean()),
  uncommitted_tests: texts,
});

export type Baseline = z.output<typeof baselineSchema>;

/** A file that a task changed, as git blob ids. An id is null where the file did not exist. */
const fileChangeSchema = z.object({
  path: anyText,
  before: z.nullable(objectId),
  after: z.nullable(objectId),
  /** Git's file modes, where they differ. */
  modes: z.optional(z.object({ before: anyText, after: anyText })),
  /** Git's file mode, for a link or an added executable that has no `modes`. */
  mode: z.optional(anyText),
  /** The ids that the project's git has for the two versions, where filters or its kind of hash make them others. */
  in_git: z.optional(z.object({ before: z.optional(objectId), after: z.optional(objectId) })),
  /** Whether either version was too big to keep. */
  too_big: z.optional(z.boolean()),
});

export type FileChange = z.output<typeof fileChangeSchema>;

/** Where a finished task's code is. */
export const codeLocationSchema = z.object({
  ...placeSchema.shape,
  ...keptContentSchema.shape,
  changes: z.array(fileChangeSchema),
  changes_total: count,
  /** The lines of text that the whole change adds and removes. They are absent if it was too big to count, and in format 1. */
  added: z.optional(count),
  removed: z.optional(count),
  /** Set where the checkout had no ignored file on which a pass could rest. */
  self_contained: z.optional(z.literal(true)),
});

export type CodeLocation = z.output<typeof codeLocationSchema>;
