import { actorKey } from "../../core/caller.ts";
import { HOUR, isoTime } from "../../core/duration.ts";
import { fingerprint } from "../../core/hash.ts";
import { freshness, type Inputs } from "../../core/receipt.ts";
import { taskRef } from "../../core/refs.ts";
import { contractsOf } from "../tasks/contracts.ts";
import { prerequisitesOf } from "../tasks/dependencies.ts";
import type { Desk } from "./desk.ts";

/** Raise it whenever a check could come to another result on the same inputs. */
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

/** What the task asks for, by which its work is to be read. */
export async function requirementsOf({ context, task }: Desk) {
  const after = (await prerequisitesOf(context, [task.id])).map(({ after_id }) => taskRef(after_id));
  return {
    title: task.title,
    description: task.description,
    criteria: task.criteria,
    after,
    contracts: await contractsOf(context, task.id),
  };
}

/** The inputs of every check: who reads, by which checker, against which requirements. */
export async function commonInputs(desk: Desk, check: string): Promise<Inputs> {
  const reader = actorKey(desk.context.caller);
  return {
    checker: `${check} ${CHECKER_VERSION}`,
    reader,
    task: desk.task.ref,
    requirements: fingerprint(await requirementsOf(desk)),
  };
}

/**
 * The caller's current receipt for these inputs, or else a new one from `evaluate`. The inputs are all that the check
 * reads and no more, so nothing else ends a receipt. A look into the past neither uses nor leaves one.
 */
export async function withReceipt<Report extends { outcome: string }>(
  desk: Desk,
  inputs: Inputs,
  fresh: boolean | undefined,
  evaluate: () => Report,
): Promise<Receipted<Report>> {
  const { context, task, asOf } = desk;
  const { db, caller, now } = context;
  const key = { task_id: task.id, reader: actorKey(caller), fingerprint: fingerprint(inputs) };
  const receipt = (report: Report, at: number, reused: boolean): Receipted<Report> => ({
    outcome: report.outcome,
    receiptId: fingerprint([key.fingerprint, at]).slice(0, 16),
    reused,
    createdAt: isoTime(at),
    expiresAt: isoTime(at + RECEIPT_LIFE),
    report,
  });
  const stored =
    fresh || asOf !== undefined
      ? undefined
      : await db
          .selectFrom("work_receipts")
          .selectAll()
          .where((row) => row.and(key))
          .executeTakeFirst();
  if (stored && freshness({ inputs: JSON.parse(stored.inputs), at: stored.at }, inputs, now, RECEIPT_LIFE - 1).fresh)
    return receipt(JSON.parse(stored.report), stored.at, true);

  const report = JSON.stringify(evaluate());
  if (asOf === undefined) {
    context.afterwards(async (db) => {
      const values = { inputs: JSON.stringify(inputs), report, at: now };
      await db
        .deleteFrom("work_receipts")
        .where("task_id", "=", task.id)
        .where("at", "<=", now - RECEIPT_LIFE)
        .execute();
      await db
        .insertInto("work_receipts")
        .values({ ...key, ...values })
        .onConflict((conflict) => conflict.columns(["task_id", "reader", "fingerprint"]).doUpdateSet(values))
        .execute();
    });
  }
  return receipt(JSON.parse(report), now, false);
}
