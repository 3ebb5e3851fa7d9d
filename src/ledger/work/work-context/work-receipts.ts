import { HOUR, isoTime } from "../../../core/input/duration.ts";
import { taskRef } from "../../../core/input/refs.ts";
import { actorKey } from "../../../core/operation/caller.ts";
import { freshness, type Inputs } from "../../../core/verdict/receipt.ts";
import { fingerprint } from "../../../util/hash/hash.ts";
import { wordingAt } from "../../sources/as-of.ts";
import { contractsOf } from "../../tasks/contract-items.ts";
import { prerequisitesOf } from "../../tasks/dependencies.ts";
import type { WorkContext } from "./work-context.ts";

/** Raise this whenever a check could come to another result on the same inputs. */
const CHECKER_VERSION = "1";

const RECEIPT_LIFE = HOUR;

export interface Receipted<Report> {
  outcome: string;
  receiptId: string;
  reused: boolean;
  createdAt: string;
  expiresAt: string;
  report: Report;
}

/** What the task asks for, which is the context in which its work is judged. */
export async function requirementsOf({ context, task, asOf }: WorkContext) {
  const { title, description } = asOf === undefined ? task : await wordingAt(context, task, asOf);
  const after = (await prerequisitesOf(context, [task.id])).map(({ after_id }) => taskRef(after_id));
  return {
    title,
    description,
    criteria: task.criteria,
    after,
    contracts: await contractsOf(context, task.id),
  };
}

/** The inputs of every check: who reads, by which checker, against which requirements. */
export async function commonInputs(workContext: WorkContext, check: string): Promise<Inputs> {
  const reader = actorKey(workContext.context.caller);
  return {
    checker: `${check} ${CHECKER_VERSION}`,
    reader,
    task: workContext.task.ref,
    requirements: fingerprint(await requirementsOf(workContext)),
  };
}

const keyOf = ({ context, task }: WorkContext, inputs: Inputs) => ({
  task_id: task.id,
  reader: actorKey(context.caller),
  fingerprint: fingerprint(inputs),
});

/** `report` is given as JSON, so that a new receipt is identical to the same receipt when it is reused. */
function receiptOf<Report>(inputs: Inputs, stored: { report: string; at: number }, reused: boolean): Receipted<Report> {
  const [report, { at }] = [JSON.parse(stored.report), stored];
  return {
    outcome: report.outcome,
    receiptId: fingerprint([fingerprint(inputs), at]).slice(0, 16),
    reused,
    createdAt: isoTime(at),
    expiresAt: isoTime(at + RECEIPT_LIFE),
    report,
  };
}

export async function currentReceipt<Report>(
  workContext: WorkContext,
  inputs: Inputs,
): Promise<Receipted<Report> | undefined> {
  const { db, now } = workContext.context;
  const stored = await db
    .selectFrom("work_receipts")
    .selectAll()
    .where((row) => row.and(keyOf(workContext, inputs)))
    .executeTakeFirst();
  if (!stored) return undefined;
  const { fresh } = freshness({ inputs: JSON.parse(stored.inputs), at: stored.at }, inputs, now, RECEIPT_LIFE - 1);
  return fresh ? receiptOf(inputs, stored, true) : undefined;
}

export function keepReceipt<Report extends { outcome: string }>(
  workContext: WorkContext,
  inputs: Inputs,
  report: Report,
): Receipted<Report> {
  const { context, task } = workContext;
  const values = { inputs: JSON.stringify(inputs), report: JSON.stringify(report), at: context.now };
  context.afterwards(async (db) => {
    await db
      .deleteFrom("work_receipts")
      .where("task_id", "=", task.id)
      .where("at", "<=", context.now - RECEIPT_LIFE)
      .execute();
    await db
      .insertInto("work_receipts")
      .values({ ...keyOf(workContext, inputs), ...values })
      .onConflict((conflict) => conflict.columns(["task_id", "reader", "fingerprint"]).doUpdateSet(values))
      .execute();
  });
  return receiptOf(inputs, values, false);
}

/**
 * The caller's current receipt for these inputs, or else a new one from `evaluate`. The inputs are exactly what the
 * check reads, so nothing else invalidates a receipt. A check of an earlier state neither uses nor stores one.
 */
export async function withReceipt<Report extends { outcome: string }>(
  workContext: WorkContext,
  inputs: Inputs,
  fresh: boolean | undefined,
  evaluate: () => Report,
): Promise<Receipted<Report>> {
  if (workContext.asOf !== undefined)
    return receiptOf(inputs, { report: JSON.stringify(evaluate()), at: workContext.context.now }, false);
  return (
    (fresh ? undefined : await currentReceipt<Report>(workContext, inputs)) ??
    keepReceipt(workContext, inputs, evaluate())
  );
}
