import type { ReminderCode } from "../../core/errors/notices.ts";
import { HOUR } from "../../core/input/duration.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { Restriction } from "../../store/store.ts";
import { unique } from "../../util/text/text.ts";
import { mayRead, readerNamed } from "../access/reader.ts";
import type { Context } from "../context/context.ts";
import type { Task } from "../tasks/tasks.ts";

// Reminders are scheduled by the writes that start their clocks, so that every call can ask for its own in one lookup.

const DUE_AFTER: Record<ReminderCode, number> = { TASK_IDLE: 2 * HOUR, TASK_UNSTARTED: 2 * HOUR, BLOCK_UNHEARD: HOUR };

const SNOOZE = 2 * HOUR;

const ofTask = ({ db }: Context, task: Task) => db.deleteFrom("reminders").where("task_id", "=", task.id);

export async function remind(
  { db, now }: Context,
  task: Task,
  code: ReminderCode,
  names: readonly string[],
): Promise<void> {
  if (names.length === 0) return;
  const clock = { code, since: now, due_at: now + DUE_AFTER[code] };
  await db
    .insertInto("reminders")
    .values(unique(names).map((name) => ({ task_id: task.id, name, ...clock })))
    .onConflict((conflict) => conflict.columns(["task_id", "name"]).doUpdateSet(clock))
    .execute();
}

/** Restarts the reminders of a task whose status has just changed. */
export async function scheduleAfterMove(context: Context, task: Task): Promise<void> {
  const { status, assignee } = task;
  const [who, holders] = [context.caller.name, task.holders.map(({ name }) => name)];
  await ofTask(context, task).execute();
  if (status === "doing") await remind(context, task, "TASK_IDLE", holders);
  if (status === "blocked") await remind(context, task, "BLOCK_UNHEARD", holders.length > 0 ? holders : [who]);
  if (status === "todo" && assignee !== null && (assignee !== who || actorName(task.creator) !== who))
    await remind(context, task, "TASK_UNSTARTED", [assignee]);
}

/** An assignee gets a reminder only for a task that someone else assigned to them. */
export async function scheduleAfterAssignment(context: Context, task: Task): Promise<void> {
  if (task.status !== "todo") return;
  await ofTask(context, task).execute();
  if (task.assignee !== null && task.assignee !== context.caller.name)
    await remind(context, task, "TASK_UNSTARTED", [task.assignee]);
}

/** A note from the actor who is being reminded postpones their reminder. */
export async function snooze({ db, caller, now }: Context, task: Task): Promise<void> {
  await db
    .updateTable("reminders")
    .set({ due_at: now + SNOOZE })
    .where("task_id", "=", task.id)
    .where("name", "=", caller.name)
    .execute();
}

/** Drops the reminder that nobody was asked to unblock the task, for those who can read the request. */
export async function markBlockHeard(context: Context, task: Task, asking: Restriction): Promise<void> {
  const scheduled = await context.db
    .selectFrom("reminders")
    .select("name")
    .where("task_id", "=", task.id)
    .where("code", "=", "BLOCK_UNHEARD")
    .execute();
  const names = scheduled
    .map(({ name }) => name)
    .filter((name) => mayRead(readerNamed(context.settings, name), asking));
  if (names.length > 0) await ofTask(context, task).where("name", "in", names).execute();
}

/** Restarts the assignees' reminders, so that the time that a task spent waiting on others does not count. */
export async function scheduleAfterWaiting({ db, now }: Context, task: Task): Promise<void> {
  const clock = { since: now, due_at: now + DUE_AFTER.TASK_UNSTARTED };
  await db
    .updateTable("reminders")
    .set(clock)
    .where("task_id", "=", task.id)
    .where("code", "=", "TASK_UNSTARTED")
    .execute();
}
