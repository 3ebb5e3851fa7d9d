import { isHandedOff, OPEN_STATUSES } from "../../core/task.ts";
import type { Context } from "../context.ts";
import { isRegressed, type Task } from "../tasks/task.ts";
import { closing } from "./items.ts";

const isOpen = ({ status }: Task) => OPEN_STATUSES.includes(status);

/** The items that speak of a task's state, each with when it still holds. */
const STANDS: Record<string, (task: Task, recipient: string) => boolean> = {
  ASSIGNED: (task, recipient) =>
    isOpen(task) &&
    task.assignee === recipient &&
    task.accepted_at === null &&
    !task.holders.some(({ name }) => name === recipient),
  READY: ({ status }) => status === "todo",
  REJECTED: ({ status }) => status === "todo",
  BLOCKED: ({ status }) => status === "blocked",
  REVIEW: ({ status, verdict }) => isHandedOff(status) && verdict === "needs-review",
  REGRESSED: isRegressed,
  SOURCE_CHANGED: isOpen,
};

/** Closes, for everyone, what a change to the task has overtaken. */
export async function settleItems({ db, now }: Context, task: Task): Promise<void> {
  const open = await db
    .selectFrom("inbox")
    .select(["id", "code", "recipient"])
    .where("task_id", "=", task.id)
    .where("closed_at", "is", null)
    .execute();
  const overtaken = open.filter(({ code, recipient }) => STANDS[code]?.(task, recipient) === false).map(({ id }) => id);
  if (overtaken.length > 0) await closing(db, now).where("id", "in", overtaken).execute();
}
