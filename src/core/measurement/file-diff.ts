// The lines that a handoff changed, file by file.

import * as z from "zod/mini";
import { anyText, count, texts } from "../input/measured-fields.ts";
import { objectId } from "./kept-content.ts";

const fileDiffSchema = z.object({
  path: anyText,
  change: z.enum(["added", "removed", "changed"]),
  /** The file's old and new git modes, if they differ. */
  modes: z.optional(z.object({ before: anyText, after: anyText })),
  /** Its git mode, for a link or an added executable that has no `modes`. */
  mode: z.optional(anyText),
  /** Hunks in the unified format. */
  lines: texts,
  /** Why it has no lines, or not all of them. */
  reason: z.nullable(anyText),
});

export type FileDiff = z.output<typeof fileDiffSchema>;

const storedFileSchema = z.object({
  ...fileDiffSchema.shape,
  /** These two count all its lines, whether or not they are stored. */
  added: count,
  removed: count,
  /** How many of its last `lines` were left out for their size. */
  cut: count,
  /** A moved file is listed under both paths. Its new one has the lines that differ. */
  moved_from: z.optional(anyText),
  moved_to: z.optional(anyText),
  /** The tasks that changed it too, in the same checkout and since this task's start. */
  shared_with: z.optional(texts),
  /** Set where those tasks made all of its change. */
  is_others: z.optional(z.literal(true)),
});

export type StoredFile = z.output<typeof storedFileSchema>;

/** The diff that a handoff brings to the ledger. `commit` is that of its `CodeLocation`. */
export const handoffDiffSchema = z.object({ commit: objectId, files: z.array(storedFileSchema) });

export type HandoffDiff = z.output<typeof handoffDiffSchema>;
