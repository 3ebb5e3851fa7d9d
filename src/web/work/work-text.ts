import { describeRule } from "../../core/work/rule-text.ts";
import type { WorkView } from "../../ledger/work/show-work.ts";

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
