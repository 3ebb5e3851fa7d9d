import type { Json } from "../../util/json/json.ts";

const OPERATOR_WORDS = {
  required: "is present",
  eq: "equals",
  oneOf: "is one of",
  lte: "is at most",
  gte: "is at least",
  unique: "has no repeats",
  setEquals: "has exactly",
  includesSource: "includes its source",
};

interface Demand {
  op: keyof typeof OPERATOR_WORDS;
  expected?: Json | undefined;
  when?: { path: string; equals: Json } | undefined;
  because?: string | undefined;
}

/** What a rule asks of its value, such as "is at most 10". */
export function describeRule({ op, expected, when, because }: Demand): string {
  const condition = when ? `, when ${when.path} is ${JSON.stringify(when.equals)}` : "";
  const reading = because ? `, because ${because}` : "";
  return `${OPERATOR_WORDS[op]}${expected === undefined ? "" : ` ${JSON.stringify(expected)}`}${condition}${reading}`;
}
