import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { filled, name, positive, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { ModelAttempt } from "../../core/measurement/model-facts.ts";
import { MODEL_CALL_LEASE } from "../../core/model-call/model-call.ts";
import { type Budget, mostOf, type Usage, usedIn } from "../../core/model-call/spend.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { insert, insertWhole } from "../../store/store.ts";
import { requireWritable } from "../access/write-access.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { spaceOf } from "../membership/membership.ts";
import { type Allowance, allowanceOf, callsThisMonth, usedUp } from "./budget.ts";

const callFields = () => ({ space: spaceField(), profile: filled(LIMITS.lineLength), purpose: name() });

const UNFINISHED = "unfinished";

interface CallKind {
  space: string;
  purpose: string;
  profile: string;
}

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

async function requireCovered(context: Context, { space, profile }: CallKind, allowance: Allowance, isPriced: boolean) {
  const change = `${context.settings.owner} can change it: vouch config set budget.monthly.${space}`;
  if (allowance.share >= 1) throw new VouchError("over_budget", usedUp(space, allowance), `${change} AMOUNT`);
  if (allowance.budget.unit === "usd" && !isPriced)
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
}

/** The most that an answered call of this kind has used this month. Its fields are null if there was none. */
function mostUsed(context: Context, { space, purpose, profile }: CallKind) {
  return callsThisMonth(context, space)
    .select(({ fn }) => [
      fn.max("input_tokens").as("input_tokens"),
      fn.max("output_tokens").as("output_tokens"),
      fn.max("cost_usd").as("cost_usd"),
    ])
    .where((call) => call.and({ purpose, profile, outcome: "answered" }))
    .executeTakeFirstOrThrow();
}

/**
 * How much of the budget to set aside for a call, or undefined if it must wait for those under way. Only a call that runs
 * alone may be expected to pass the budget.
 */
async function amountToHold(
  { db, now }: Context,
  { space, purpose, profile }: CallKind,
  { budget, spend }: Allowance,
  { expected, isKnown, parts }: { expected: Usage; isKnown: boolean; parts: number | undefined },
): Promise<number | undefined> {
  const running = await db
    .selectFrom("model_calls")
    .select(["purpose", "profile", "held"])
    .where("space", "=", space)
    .where("held_until", ">", now)
    .execute();
  const left = budget.amount - usedIn(budget.unit, spend);
  const free = running.reduce((rest, { held }) => rest - (held ?? 0), left);
  const needed = usedIn(budget.unit, expected);
  // The first call of a kind shows what the next will cost.
  const awaitsFirst =
    !isKnown && !parts && running.some((call) => call.purpose === purpose && call.profile === profile);
  if (running.length > 0 && (awaitsFirst || needed > free)) return undefined;
  return Math.min(free, Math.max(needed, parts ? left / parts : 0));
}

export const admitModelCall = defineOperation({
  summary: "Count a call to a model at its estimate before it is made, if the space's budget covers it",
  effect: "write",
  input: () => z.strictObject({ ...callFields(), is_priced: z.boolean(), parts: z.optional(positive()) }),
  /** `call` is null if the caller must wait, and ask again. */
  async handler(
    context,
    { purpose, profile, is_priced, parts, ...input },
    estimate: Usage | undefined,
  ): Promise<{ call: number | null; held: Budget | null }> {
    const { db, caller, now } = context;
    const kind = { space: await payingSpace(context, input.space), purpose, profile };
    const allowance = await allowanceOf(context, kind.space);
    if (allowance) await requireCovered(context, kind, allowance, is_priced);
    const most = await mostUsed(context, kind);
    const expected = mostOf([requireMeasured(estimate), most]);
    const isKnown = most.input_tokens !== null;
    const amount = allowance && (await amountToHold(context, kind, allowance, { expected, isKnown, parts }));
    if (allowance && amount === undefined) return { call: null, held: null };
    const held = allowance && amount !== undefined ? { unit: allowance.budget.unit, amount } : null;
    const hold = held && { held: held.amount, held_until: now + MODEL_CALL_LEASE };
    const row = { ...kind, ...expected, ...hold, outcome: UNFINISHED, actor: actorKey(caller), at: now };
    return { call: (await insertWhole(db, "model_calls", row)).id, held };
  },
});

const ownUnfinished = ({ db, caller }: Context, id: number) =>
  db.updateTable("model_calls").where((call) => call.and({ id, actor: actorKey(caller), outcome: UNFINISHED }));

export const renewModelCall = defineOperation({
  summary: "Say that a call which holds a part of the budget is still under way",
  effect: "write",
  input: () => z.strictObject({ call: positive() }),
  async handler(context, { call }) {
    await ownUnfinished(context, call)
      .set({ held_until: context.now + MODEL_CALL_LEASE })
      .execute();
    return {};
  },
});

export const recordModelCall = defineOperation({
  summary: "Record an attempt to ask a model, whatever came of it. One that was cut off keeps its estimate",
  effect: "write",
  input: () => z.strictObject({ ...callFields(), call: z.optional(positive()), is_cut_off: z.optional(z.boolean()) }),
  async handler(context, { profile, purpose, call, is_cut_off, ...input }, measured: ModelAttempt | undefined) {
    const { db, caller, now } = context;
    const space = await payingSpace(context, input.space);
    const attempt = requireMeasured(measured);
    if (call === undefined)
      await insert(db, "model_calls", { ...attempt, space, actor: actorKey(caller), purpose, profile, at: now });
    else
      await ownUnfinished(context, call)
        .set({ ...(is_cut_off ? { outcome: attempt.outcome } : attempt), held: null, held_until: null })
        .execute();
    return { space };
  },
});
