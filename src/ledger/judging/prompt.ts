import * as z from "zod/mini";
import { modelFailed, VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { parseJson } from "../../core/input/parse-json.ts";
import { validate } from "../../core/input/validate.ts";
import type { Prompt } from "../../core/model-call/model-call.ts";

// Both providers take a strict schema only if its objects are closed, every member is required, and it has no bounds.
// So an answer's schema has nothing optional, and its bounds are checked here.

const NOT_STRICT = ["$schema", "minLength", "maxLength", "pattern", "minItems", "maxItems"];

/** `material` goes as JSON, in which no text can pass for an instruction or for the end of a source. */
export function promptOf(
  system: string,
  material: object,
  answer: z.ZodMiniType,
  remedy = "Ask about fewer or shorter sources.",
): Prompt {
  const prompt = JSON.stringify(material, null, 1);
  if (prompt.length > LIMITS.promptLength)
    throw new VouchError(
      "too_large",
      `With its sources this is ${prompt.length} characters long, and a model is sent up to ${LIMITS.promptLength}.`,
      `Nothing is left out to make it fit. ${remedy}`,
    );
  const strict = JSON.stringify(z.toJSONSchema(answer), (key, value) => (NOT_STRICT.includes(key) ? undefined : value));
  return { system, prompt, schema: JSON.parse(strict) };
}

/** The value is compared without case, since Anthropic's API does not promise the case that the schema has. */
export const oneOf = <const Values extends readonly string[]>(values: Values) =>
  z.pipe(z.string().check(z.toLowerCase()), z.enum(values));

/** A harness takes no schema, and tends to put its JSON in a code fence, below a sentence. */
export const unfenced = (text: string) => /^```(?:json)?\n(.*)\n```$/ms.exec(text)?.[1] ?? text;

/**
 * Checks a model's text against its schema and then with `judge`. A refusal by either is reported as the model's
 * failure.
 */
export function readAnswer<Schema extends z.ZodMiniType, Result>(
  text: string,
  schema: Schema,
  judge: (answer: z.output<Schema>) => Result,
): Result {
  try {
    const parsed = validate(schema, parseJson(text, "It"), (path) => path.join(".") || "It");
    if ("problem" in parsed) throw new VouchError("invalid_input", parsed.problem.message, "");
    return judge(parsed.value);
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    throw modelFailed(`The model's answer was of no use. ${error.message}`);
  }
}
