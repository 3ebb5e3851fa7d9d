import * as z from "zod/mini";
import { spaceField } from "../../core/input/input-fields.ts";
import { type Budget, type Spend, shareUsed } from "../../core/model-call/spend.ts";
import { compareText } from "../../util/text/text.ts";
import { defineOperation } from "../context/context.ts";
import { spaceOf } from "../membership/membership.ts";
import { budgetOf, callsThisMonth, monthOf, spendColumns, spendOf, tellOfBudget } from "./budget.ts";

export interface Spending {
  space: string;
  /** The month in UTC, such as 2026-03. */
  month: string;
  budget: Budget | null;
  /** The share of the budget that is spent, which is 1 or more once it is used up. */
  share: number | null;
  spend: Spend;
  /** `model` is the one that served the calls, where any did. */
  items: (Spend & { purpose: string; profile: string; model: string | null; unanswered: number })[];
}

export const reviewSpend = defineOperation({
  summary: "Show what model calls have used in a space this month, against its budget",
  effect: "read",
  input: () => z.strictObject({ space: spaceField() }),
  async handler(context, input): Promise<Spending> {
    const space = await spaceOf(context, input.space);
    await tellOfBudget(context, space);
    const [budget = null, spend] = [budgetOf(context, space), await spendOf(context, space)];
    const items = await callsThisMonth(context, space)
      .select(["purpose", "profile", "model", ...spendColumns()])
      .select(({ fn }) => fn.countAll<number>().filterWhere("outcome", "!=", "answered").as("unanswered"))
      .groupBy(["purpose", "profile", "model"])
      .execute();
    const keyOf = ({ purpose, profile, model }: Spending["items"][number]) => [purpose, profile, model].join("\n");
    items.sort((a, b) => compareText(keyOf(a), keyOf(b)));
    return { space, month: monthOf(context.now).name, budget, share: budget && shareUsed(spend, budget), spend, items };
  },
});
