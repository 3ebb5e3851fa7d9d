// What checkout code reports of the model calls that it makes for the ledger.

import * as z from "zod/mini";
import { LIMITS } from "../input/limits.ts";
import { anyText, columnCount, columnText, hash } from "../input/measured-fields.ts";
import { shortName } from "./session-facts.ts";
import { examinedTextSchema } from "./work-facts.ts";

const modelName = columnText.check(z.maxLength(LIMITS.nameLength));

/** What one attempt used, or is expected to. */
export const usageSchema = z.object({
  model: z.nullable(modelName),
  input_tokens: z.nullable(columnCount),
  output_tokens: z.nullable(columnCount),
  cost_usd: z.nullable(z.number().check(z.minimum(0), z.maximum(2 ** 40))),
});

export const modelAttemptSchema = z.object({ ...usageSchema.shape, outcome: shortName });

export type ModelAttempt = z.output<typeof modelAttemptSchema>;

export const askedModelSchema = z.object({
  /** A hash of the model that is asked, with its address and settings. */
  judge: hash,
});

export type AskedModel = z.output<typeof askedModelSchema>;

export const reviewRequestSchema = z.object({ ...askedModelSchema.shape, file: z.optional(examinedTextSchema) });

export type Requester = z.output<typeof reviewRequestSchema>;

const answer = {
  /** The model that served the call. */
  model: modelName,
  text: anyText.check(z.maxLength(LIMITS.answerLength)),
};

export const reviewAnswerSchema = z.object({ ...reviewRequestSchema.shape, ...answer, basis: hash });

export type ReviewAnswer = z.output<typeof reviewAnswerSchema>;

/** A handoff's whole diff, with secrets masked. */
const shownChangeSchema = z.object({
  handoff: columnCount,
  files: z.array(
    z.object({
      path: anyText,
      change: z.enum(["added", "removed", "changed"]),
      modes: z.optional(z.object({ before: anyText, after: anyText })),
      /** Hunks in the unified format. Null for a file that cannot be shown as text. */
      diff: z.nullable(anyText),
    }),
  ),
});

export type ShownChange = z.output<typeof shownChangeSchema>;

export const changeRequestSchema = z.object({ ...askedModelSchema.shape, ...shownChangeSchema.shape });

export type ChangeRequest = z.output<typeof changeRequestSchema>;

export const changeAnswerSchema = z.object({ ...changeRequestSchema.shape, ...answer, basis: hash });

export type ChangeAnswer = z.output<typeof changeAnswerSchema>;

/** A busy space changes during a model call, so a recap is kept as of the moment that it was asked for. */
const recapBasisSchema = z.object({
  request: hash,
  event: columnCount,
  made_from: z.array(columnCount).check(z.maxLength(LIMITS.namedRefs)),
  subjects: z.array(z.object({ id: anyText, entry: columnCount })),
});

export type RecapBasis = z.output<typeof recapBasisSchema>;

export const recapAnswerSchema = z.object({ ...answer, basis: recapBasisSchema });

export type RecapAnswer = z.output<typeof recapAnswerSchema>;
