// Takes handoffs out of the queue without a verdict on them. That holds for every reviewer, and goes into the story.

import { VouchError } from "../../core/errors/errors.ts";
import type { QueueCode } from "../../core/verdict/queue-codes.ts";
import { notAllowed } from "../access/permissions.ts";
import { isWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { closing } from "../notifications/items.ts";
import { judge, reviewKeyOf } from "../proof/judge.ts";
import { shownKeyOf } from "../proof/shown.ts";
import { saveDismissed } from "../tasks/handoff-marks.ts";
import { type Handoff, latestHandoff } from "../tasks/handoff-record.ts";
import { isReviewer, mayApprove } from "../tasks/task-permissions.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";
import { firstInQueue, queueReasonsOf } from "./queue.ts";

/** What needs review is settled only by a decision. */
export const isDismissable = (code: QueueCode): boolean => code !== "REVIEW";

/** What the caller can dismiss of a task. Undefined where that is nothing. */
async function dismissableOf(context: Context, task: Task) {
  const reasons = (await queueReasonsOf(context, task.id)).filter(isDismissable);
  const mayDismiss = reasons.length > 0 && isWritable(context, task.space) && (await mayApprove(context, task));
  const handoff = mayDismiss && (await latestHandoff(context, task));
  return handoff ? { handoff, reasons } : undefined;
}

async function dismiss(context: Context, task: Task, { handoff, reasons }: { handoff: Handoff; reasons: QueueCode[] }) {
  await saveDismissed(context, handoff.id, reasons);
  await recordEvent(context, task.id, { type: "dismissed", reasons });
  const asked = reasons.filter((code) => code === "REGRESSED" || code === "DISAGREEMENT");
  if (asked.length > 0)
    await closing(context.db, context.now)
      .where("task_id", "=", task.id)
      .where("code", "in", asked)
      .where("closer", "is not", null)
      .execute();
}

/** Returns whether it dismissed anything. Without `key`, it is bound to what the caller was last shown. */
export async function dismissTask(context: Context, task: Task, key: string | undefined): Promise<boolean> {
  const found = await dismissableOf(context, task);
  if (!found) return false;
  const seen = key ?? (await shownKeyOf(context, task.id));
  if (seen !== undefined && seen !== (await reviewKeyOf(await judge(context, task, undefined)))) {
    const message = `${task.ref} has changed since you looked, so it stays in the review queue.`;
    if (key !== undefined) throw new VouchError("conflict", message, "Read it again, and then decide.");
    context.tell("CHANGED_SINCE_SHOWN", message, "vouch catch-up");
    return false;
  }
  await dismiss(context, task, found);
  return true;
}

/** Dismisses what was handed off before a time, and returns how many tasks that was. */
export async function dismissBefore(context: Context, before: number, space: string | undefined): Promise<number> {
  if (!isReviewer(context))
    throw notAllowed("Only a reviewer may dismiss handoffs.", "Ask a person to run the same command.");
  let count = 0;
  for (const { id } of await firstInQueue(context, { space, before })) {
    const task = await loadTask(context, id);
    const found = await dismissableOf(context, task);
    if (found) await dismiss(context, task, found);
    count += Number(found !== undefined);
  }
  return count;
}
