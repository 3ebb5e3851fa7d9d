// Saves changes to a task together with what must follow from them: reminders, inbox items and the index.

import { requireWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { entryOf } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { scheduleAfterAssignment, scheduleAfterMove } from "../notifications/schedule.ts";
import { settleItems } from "../notifications/settle.ts";
import { encodeTask, loadTask, type Task, type TaskChanges } from "../tasks/tasks.ts";

/** Stores the changes, brings what follows from them up to date, and returns the task as it now is. */
export async function saveTask(context: Context, task: Task, changes: TaskChanges): Promise<Task> {
  requireWritable(context, task.space);
  const values = encodeTask({ ...changes, revision: task.revision + 1, updated_at: context.now });
  await context.db.updateTable("tasks").set(values).where("id", "=", task.id).execute();
  const saved = await loadTask(context, task.id);
  if (changes.status !== undefined) await scheduleAfterMove(context, saved);
  else if (saved.assignee !== task.assignee) await scheduleAfterAssignment(context, saved);
  await settleItems(context, saved);
  if (saved.reason !== task.reason) await indexTask(context, saved);
  return saved;
}

export async function indexTask(context: Context, task: Task): Promise<void> {
  await indexEntry(context, await entryOf(context, "task", task.id));
}
