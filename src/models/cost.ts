import type { Usage } from "../core/model-call/spend.ts";
import { HARNESSES } from "../harnesses/index.ts";
import type { Profile } from "./profile-schema.ts";
import type { Question } from "./question.ts";

/** Dollars for a million tokens, as a large model costs. It is assumed of a harness that was cut off before it could report. */
const ASSUMED_PRICE = { input: 5, output: 25 };

const ANSWER_TOKENS = 4000;
const BYTES_IN_A_TOKEN = 3;

/** Whether the cost of a call is sure to be known. */
export const isPriced = (profile: Profile): boolean =>
  profile.price !== undefined || ("harness" in profile && HARNESSES[profile.harness].models?.reportsCost === true);

export function costOf(
  { price }: Pick<Profile, "price">,
  { input_tokens, output_tokens, cost_usd }: Usage,
): number | null {
  if (cost_usd !== null || !price || input_tokens === null) return cost_usd;
  return (input_tokens * price.input + (output_tokens ?? 0) * price.output) / 1e6;
}

/** A call of this size, with what it would cost. */
export function estimateOf(profile: Profile, input_tokens: number, output_tokens: number): Usage {
  const usage = { model: null, input_tokens, output_tokens, cost_usd: null };
  return isPriced(profile) ? { ...usage, cost_usd: costOf({ price: profile.price ?? ASSUMED_PRICE }, usage) } : usage;
}

export function estimateFor(profile: Profile, { system, prompt }: Question): Usage {
  const asked = Math.ceil(Buffer.byteLength(system + prompt) / BYTES_IN_A_TOKEN);
  return estimateOf(profile, asked, ("api" in profile && profile.max_tokens) || ANSWER_TOKENS);
}
