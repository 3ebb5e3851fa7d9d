// What model calls have used, and how much they may.

/** What one attempt reported. Null where it did not say. */
export interface Usage {
  /** The model that served the call, which may not be the one that was asked for. */
  model: string | null;
  input_tokens: number | null;
  output_tokens: number | null;
  cost_usd: number | null;
}

export const NO_USAGE: Usage = { model: null, input_tokens: null, output_tokens: null, cost_usd: null };

export interface Spend {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  /** The sum over the calls whose cost is known. */
  cost_usd: number;
  /** How many calls used tokens at an unknown cost. */
  unpriced: number;
}

export const NO_SPEND: Spend = { calls: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0, unpriced: 0 };

export function withUsage(spend: Spend, { input_tokens, output_tokens, cost_usd }: Usage): Spend {
  return {
    calls: spend.calls + 1,
    input_tokens: spend.input_tokens + (input_tokens ?? 0),
    output_tokens: spend.output_tokens + (output_tokens ?? 0),
    cost_usd: Math.round(1e6 * (spend.cost_usd + (cost_usd ?? 0))) / 1e6,
    unpriced: spend.unpriced + Number(cost_usd === null && Boolean(input_tokens || output_tokens)),
  };
}

export interface Budget {
  unit: "usd" | "tokens";
  amount: number;
}

export const BUDGET_FORM = "dollars such as 5 or 0.50, or tokens such as 200k or 2M";

export function parseBudget(text: string): Budget | undefined {
  const [, dollars] = /^\$?(\d{1,7}(?:\.\d{1,6})?)(?: ?usd)?$/i.exec(text) ?? [];
  if (dollars !== undefined) return { unit: "usd", amount: Number(dollars) };
  const [, count, scale = ""] = /^(\d{1,10}(?:\.\d{1,3})?) ?(?:([km])(?: ?tokens)?|tokens)$/i.exec(text) ?? [];
  const factor = { k: 1e3, m: 1e6 }[scale.toLowerCase()] ?? 1;
  return count === undefined ? undefined : { unit: "tokens", amount: Math.round(Number(count) * factor) };
}

const formatDollars = (amount: number): string => `$${amount.toFixed(amount > 0 && amount < 1 ? 3 : 2)}`;

const formatTokens = (count: number): string => `${count.toLocaleString("en-US")} tokens`;

export const formatBudget = ({ unit, amount }: Budget): string =>
  (unit === "usd" ? formatDollars : formatTokens)(amount);

/** Shows the tokens, and the dollars too where any cost is known. */
export function formatSpend({ input_tokens, output_tokens, cost_usd, unpriced }: Spend): string {
  const cost = cost_usd > 0 ? `, ${unpriced > 0 ? "at least " : ""}${formatDollars(cost_usd)}` : "";
  return formatTokens(input_tokens + output_tokens) + cost;
}

/** What was used, in a budget's unit. */
export const usedIn = (
  unit: Budget["unit"],
  { input_tokens, output_tokens, cost_usd }: Omit<Usage, "model">,
): number => (unit === "usd" ? (cost_usd ?? 0) : (input_tokens ?? 0) + (output_tokens ?? 0));

/** The share of the budget that is spent, which is 1 or more once it is used up. */
export const shareUsed = (spend: Spend, { unit, amount }: Budget): number =>
  amount === 0 ? 1 : usedIn(unit, spend) / amount;

/** The most that any of these used, by each measure. */
export function mostOf(usages: readonly Omit<Usage, "model">[]): Usage {
  const most = (key: Exclude<keyof Usage, "model">) =>
    usages.reduce<number | null>((max, usage) => (usage[key] === null ? max : Math.max(max ?? 0, usage[key])), null);
  return {
    model: null,
    input_tokens: most("input_tokens"),
    output_tokens: most("output_tokens"),
    cost_usd: most("cost_usd"),
  };
}
