import type { ReminderCode } from "../../core/errors/notices.ts";
import { formatDuration, isoTime } from "../../core/input/duration.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { ownClaim } from "../tasks/claims.ts";
import { type Task, withClaims } from "../tasks/tasks.ts";
import type { Item } from "./items.ts";

interface Reminder {
  applies(context: Context, task: Task): Promise<boolean>;
  message(task: Task, age: string): string;
  next(task: Task): string;
}

const holds = async (context: Context, task: Task) => (await ownClaim(context, task)) !== undefined;

const REMINDERS: Record<ReminderCode, Reminder> = {
  // Once the claim has lapsed, the task is `todo` again.
  TASK_IDLE: {
    applies: holds,
    message: ({ ref, status }, age) =>
      status === "doing"
        ? `${ref} has been in doing for ${age}. Finish, block or release it, or say why not.`
        : `You started ${ref} ${age} ago, and your claim has lapsed. Start it again, or release it.`,
    next: ({ ref, status }) => (status === "doing" ? `vouch note "…" --task ${ref}` : `vouch start ${ref}`),
  },
  TASK_UNSTARTED: {
    applies: async (_, task) => task.status === "todo" && task.waiting === 0,
    message: ({ ref }, age) =>
      `${ref} has waited ${age} for you. Start, decline or block it, or say why not in a note.`,
    next: ({ ref }) => `vouch start ${ref}`,
  },
  BLOCK_UNHEARD: {
    applies: async (context, task) =>
      !task.claims.some(({ name }) => name === context.caller.name) || holds(context, task),
    message: ({ ref }, age) => `${ref} has been blocked for ${age}, and nobody has been asked to unblock it.`,
    next: ({ ref }) => `vouch note "…" --task ${ref} --mention WHO`,
  },
};

/** The caller's reminders that are due, by task. With a limit, only the latest to fall due are looked at. */
export async function dueReminders(context: Context, limit?: number): Promise<(Item & { task_id: number })[]> {
  const { db, caller, now } = context;
  const scheduled = db.selectFrom("reminders").where("name", "=", caller.name).where("due_at", "<=", now);
  const latest = scheduled
    .orderBy("due_at", "desc")
    .orderBy("task_id")
    .$if(limit !== undefined, (due) => due.limit(limit ?? 0));
  const due = new Map((await latest.selectAll().execute()).map((row) => [row.task_id, row]));
  if (due.size === 0) return [];

  const rows = await visibleTasks(context)
    .selectAll()
    .where("id", "in", latest.select("task_id"))
    .orderBy("id")
    .execute();
  const items = [];
  for (const task of await withClaims(context, rows)) {
    const row = due.get(task.id);
    const reminder = row && REMINDERS[row.code];
    if (!row || !reminder || !(await reminder.applies(context, task))) continue;
    items.push({
      id: task.ref,
      code: row.code,
      message: reminder.message(task, formatDuration(now - row.since)),
      space: task.space,
      task: task.ref,
      at: isoTime(row.due_at),
      next: reminder.next(task),
      task_id: task.id,
    });
  }
  return items;
}
