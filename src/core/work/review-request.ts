import * as z from "zod/mini";
import { JSON_TYPES } from "../../util/json/json.ts";
import { line, listOf, name, reference } from "../input/input-fields.ts";
import { LIMITS } from "../input/limits.ts";
import { EFFORTS } from "../model-call/effort.ts";
import { batchOf, exact, fileFields, identifier, pointer, target } from "./work-fields.ts";

// What a review of a task's work asks. Checkout code takes it for a fresh review, and hands it on to the ledger.

const questionFields = () => ({
  id: identifier(),
  path: pointer(),
  refs: batchOf(reference(), LIMITS.listLength),
  question: z.optional(line()),
  answerType: z.optional(z.enum(JSON_TYPES)),
  set: z.optional(z.strictObject({ ref: reference(), criterionPath: pointer(), candidatesPath: pointer() })),
});

export const questionsSchema = () => batchOf(z.strictObject(questionFields()), LIMITS.questions);

export type Asked = z.output<ReturnType<typeof questionsSchema>>[number];

const modelFields = () => ({ model: z.optional(name()), reasoningEffort: z.optional(z.enum(EFFORTS)) });

export type ModelChoice = z.output<z.ZodMiniObject<ReturnType<typeof modelFields>>>;

export function freshArtifactFields() {
  // Without a type, a model may answer `true` for "I agree".
  const typed = z.strictObject({ ...questionFields(), answerType: z.enum(JSON_TYPES) });
  return {
    review: exact(
      z.strictObject({ questions: batchOf(typed, LIMITS.questions), ...modelFields() }),
      "questions, each with id, path, answerType and refs; optionally model and reasoningEffort",
    ),
  };
}

export const proseFields = () => ({
  review: exact(
    z.strictObject({
      target: z.optional(target()),
      journal: z.optional(z.boolean()),
      refs: z.optional(listOf(reference())),
      ...modelFields(),
    }),
    "target or journal; optionally refs, and for a fresh review model and reasoningEffort",
  ),
  ...fileFields("Review this file, in place of a target"),
});

export type ProseRequest = z.output<ReturnType<typeof proseFields>["review"]>;
