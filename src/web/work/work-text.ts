import type { RuleView, WorkView } from "../../ledger/work/show-work.ts";

const OPERATORS: Record<RuleView["op"], string> = {
  required: "is present",
  eq: "equals",
  oneOf: "is one of",
  lte: "is at most",
  gte: "is at least",
  unique: "has no repeats",
  setEquals: "has exactly",
  includesSource: "includes its source",
};

/** What a rule asks of its value, such as "is at most 10". */
export function describeRule({ op, expected, when }: Pick<RuleView, "op" | "expected" | "when">): string {
  const condition = when ? `, when ${when.path} is ${JSON.stringify(when.equals)}` : "";
  return `${OPERATORS[op]}${expected === undefined ? "" : ` ${JSON.stringify(expected)}`}${condition}`;
}

/** A revision as lines of text, so that two can be compared. */
export function revisionText(work: WorkView): string {
  const live = <Item extends { retired: unknown }>(items: Item[]) => items.filter(({ retired }) => !retired);
  return [
    ...Object.entries(work.values).map(([field, value]) => `${field} = ${JSON.stringify(value)}`),
    ...live(work.citations).map(({ id, field, ref }) => `citation ${id}: ${field} rests on ${ref}`),
    ...live(work.checks).map((check) => `check ${check.id}: ${check.field} ${describeRule(check)}`),
    ...work.proposals.map(({ id, status, values }) => `proposal ${id}, ${status}: ${JSON.stringify(values)}`),
    ...work.rules.map((rule) => `rule ${rule.id}: ${rule.path || "/"} ${describeRule(rule)}`),
    ...work.projections.map(({ path, scopePath }) => `projection: ${path} by ${scopePath}`),
    ...(work.plan ? [`evidence plan of revision ${work.plan.revision}`] : []),
    ...work.journal.map(({ id, text }) => `journal ${id}: ${text}`),
    ...(work.artifact ? [JSON.stringify(work.artifact.value, null, 2)] : []),
  ].join("\n");
}
