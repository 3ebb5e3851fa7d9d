// What the review queue keeps on a handoff: how many cautions it has, and which reasons for review are dismissed.

import type { Updateable } from "kysely";
import type { QueueCode } from "../../core/verdict/queue-codes.ts";
import type { Tables } from "../../store/store.ts";
import { unique } from "../../util/text/text.ts";
import { requireWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { latestHandoff } from "./handoff-record.ts";
import type { Task } from "./tasks.ts";

async function changeDismissed({ db }: Context, handoff: number, change: (codes: QueueCode[]) => QueueCode[]) {
  const row = await db.selectFrom("handoffs").select("dismissed").where("id", "=", handoff).executeTakeFirstOrThrow();
  const dismissed = JSON.stringify(unique(change(JSON.parse(row.dismissed))));
  await db.updateTable("handoffs").set({ dismissed }).where("id", "=", handoff).execute();
}

export const saveDismissed = (context: Context, handoff: number, codes: readonly QueueCode[]): Promise<void> =>
  changeDismissed(context, handoff, (known) => [...known, ...codes]);

/** A dismissal covers what was seen, so the same reason counts again when it arises anew. */
export const undismiss = (context: Context, handoff: number, code: QueueCode): Promise<void> =>
  changeDismissed(context, handoff, (known) => known.filter((other) => other !== code));

/** Makes a change that may alter the cautions of the task's handoff, and then counts them again. */
export async function changingCautions(context: Context, task: Task, change: () => Promise<unknown>): Promise<void> {
  const known = new Set((await latestHandoff(context, task))?.cautions.map((caution) => JSON.stringify(caution)));
  await change();
  const handoff = await latestHandoff(context, task);
  if (!handoff) return;
  const hasNew = handoff.cautions.some((caution) => !known.has(JSON.stringify(caution)));
  const counted = { cautions: handoff.cautions.length, ...(hasNew && { cautioned_at: context.now }) };
  await context.db.updateTable("handoffs").set(counted).where("id", "=", handoff.id).execute();
  if (hasNew) await undismiss(context, handoff.id, "CAUTIONS");
}

/** Sets columns of the task's latest handoff, if it has one. */
export async function markHandoff(context: Context, task: Task, marks: Updateable<Tables["handoffs"]>): Promise<void> {
  requireWritable(context, task.space);
  const latest = context.db
    .selectFrom("handoffs")
    .select("id")
    .where("task_id", "=", task.id)
    .orderBy("id", "desc")
    .limit(1);
  await context.db.updateTable("handoffs").set(marks).where("id", "=", latest).execute();
}
