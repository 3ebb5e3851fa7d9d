import { sql } from "kysely";
import { isoTime } from "../../core/input/duration.ts";
import {
  type Budget,
  formatBudget,
  NO_SPEND,
  parseBudget,
  type Spend,
  shareUsed,
} from "../../core/model-call/spend.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { Context } from "../context/context.ts";
import { sessionKeyOf } from "../context/session-key.ts";

/** A space's budget, and how far this month's calls have gone through it. */
export interface Allowance {
  budget: Budget;
  spend: Spend;
  share: number;
  /** The day on which the budget starts over. */
  resets: string;
}

const LOW_SHARE = 0.95;

/** The calendar month in UTC, so that a team in many time zones shares one month. */
export function monthOf(now: number): { name: string; from: number; to: number } {
  const date = new Date(now);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  return { name: isoTime(now).slice(0, 7), from: Date.UTC(year, month), to: Date.UTC(year, month + 1) };
}

export function budgetOf({ settings }: Context, space: string): Budget | undefined {
  const own = settings[`budget.monthly.${space}`] ?? "default";
  return parseBudget(own === "default" ? settings["budget.monthly"] : own);
}

/** The calls that count as spent. One that holds a part of the budget does so once it ends or its caller falls silent. */
export function callsThisMonth({ db, now }: Context, space: string) {
  const { from, to } = monthOf(now);
  return db
    .selectFrom("model_calls")
    .where("space", "=", space)
    .where("at", ">=", from)
    .where("at", "<", to)
    .where((call) => call.or([call("held_until", "is", null), call("held_until", "<=", now)]));
}

/** The columns of a `Spend`, over rows of `model_calls`. */
export const spendColumns = () => [
  sql<number>`count(*)`.as("calls"),
  sql<number>`coalesce(sum(input_tokens), 0)`.as("input_tokens"),
  sql<number>`coalesce(sum(output_tokens), 0)`.as("output_tokens"),
  // The sum is rounded, so that ten calls at ten cents reach a dollar.
  sql<number>`round(coalesce(sum(cost_usd), 0) * 1000000) / 1000000`.as("cost_usd"),
  sql<number>`count(case when cost_usd is null and (input_tokens > 0 or output_tokens > 0) then 1 end)`.as("unpriced"),
];

export async function spendOf(context: Context, space: string): Promise<Spend> {
  return (await callsThisMonth(context, space).select(spendColumns()).executeTakeFirst()) ?? NO_SPEND;
}

/** Undefined for a space without a budget. */
export async function allowanceOf(context: Context, space: string): Promise<Allowance | undefined> {
  const budget = budgetOf(context, space);
  if (!budget) return undefined;
  const spend = await spendOf(context, space);
  return { budget, spend, share: shareUsed(spend, budget), resets: isoTime(monthOf(context.now).to).slice(0, 10) };
}

export const usedUp = (space: string, { budget, resets }: Allowance): string =>
  `The space ${space} has used up its monthly budget of ${formatBudget(budget)} for models, until ${resets}.`;

/**
 * Tells each session once that a budget is running out. A new month or budget is told again, since a person's session
 * never ends.
 */
export async function tellOfBudget(context: Context, space: string): Promise<void> {
  const allowance = await allowanceOf(context, space);
  if (!allowance || allowance.share < LOW_SHARE) return;
  const { budget, share, resets } = allowance;
  const code = share < 1 ? "SPACE_BRAIN_LOW" : "SPACE_BRAIN_BASIC";
  const key = { actor: actorKey(context.caller), seat: sessionKeyOf(context.caller), space };
  const told = `${code} ${formatBudget(budget)} ${resets}`;
  const earlier = context.db.selectFrom("budget_notices").select("told");
  if (await earlier.where((row) => row.and({ ...key, told })).executeTakeFirst()) return;

  const news =
    share < 1
      ? `The space ${space} has used ${Math.floor(100 * share)}% of its monthly budget of ${formatBudget(budget)} for models.`
      : `${usedUp(space, allowance)} Recaps are made from plain facts meanwhile.`;
  const forAgent = context.caller.kind === "agent" ? " Tell your person." : "";
  context.tell(code, `${code}: ${news}${forAgent}`, `vouch review spend --space ${space}`);
  context.afterwards((db) =>
    db
      .insertInto("budget_notices")
      .values({ ...key, told })
      .onConflict((conflict) => conflict.columns(["actor", "seat", "space"]).doUpdateSet({ told }))
      .execute(),
  );
}
