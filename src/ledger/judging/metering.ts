import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { filled, name, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { ModelAttempt } from "../../core/measurement/model-facts.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { insert } from "../../store/store.ts";
import { requireWritable } from "../access/write-access.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { spaceOf } from "../membership/membership.ts";
import { allowanceOf, callsThisMonth, usedUp } from "./budget.ts";

const callFields = () => ({ space: spaceField(), profile: filled(LIMITS.lineLength) });

/** Spending a space's budget needs write access to that space. */
export async function payingSpace(context: Context, named: string | undefined): Promise<string> {
  const space = await spaceOf(context, named);
  requireWritable(context, space);
  return space;
}

/** Whether the profile has answered this month without ever reporting its usage. */
async function isUncounted(context: Context, space: string, profile: string): Promise<boolean> {
  const counts = await callsThisMonth(context, space)
    .select(({ fn }) => [fn.countAll<number>().as("answers"), fn.count<number>("input_tokens").as("counted")])
    .where("profile", "=", profile)
    .where("outcome", "=", "answered")
    .executeTakeFirstOrThrow();
  return counts.answers > 0 && counts.counted === 0;
}

export const admitModelCall = defineOperation({
  summary: "Refuse a call to a model that the space's budget does not cover, or could not count",
  // It counts as a write, so that a caller who could not record the call cannot make it.
  effect: "write",
  input: () => z.strictObject({ ...callFields(), is_priced: z.boolean() }),
  async handler(context, { profile, is_priced, ...input }) {
    const space = await payingSpace(context, input.space);
    const allowance = await allowanceOf(context, space);
    if (!allowance) return { space };
    const change = `${context.settings.owner} can change it: vouch config set budget.monthly.${space}`;
    if (allowance.share >= 1) throw new VouchError("over_budget", usedUp(space, allowance), `${change} AMOUNT`);
    if (allowance.budget.unit === "usd" && !is_priced)
      throw new VouchError(
        "over_budget",
        `The budget of the space ${space} is in dollars, and the cost of this call with the profile ${profile} would be unknown.`,
        `Give this model a profile with price = { input = …, output = … }, in dollars for a million tokens. Or ${change} 2M`,
      );
    if (await isUncounted(context, space, profile))
      throw new VouchError(
        "over_budget",
        `The profile ${profile} does not report what it uses, so the budget of the space ${space} cannot be kept with it.`,
        `Use another profile. Or ${change} off`,
      );
    return { space };
  },
});

export const recordModelCall = defineOperation({
  summary: "Record an attempt to ask a model, whatever came of it",
  effect: "write",
  input: () => z.strictObject({ ...callFields(), purpose: name() }),
  async handler(context, { profile, purpose, ...input }, attempt: ModelAttempt | undefined) {
    const { db, caller, now } = context;
    const space = await payingSpace(context, input.space);
    await insert(db, "model_calls", {
      ...requireMeasured(attempt),
      space,
      actor: actorKey(caller),
      purpose,
      profile,
      at: now,
    });
    return { space };
  },
});
