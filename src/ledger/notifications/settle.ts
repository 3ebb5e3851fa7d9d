import type { NoticeCode } from "../../core/errors/notices.ts";
import { isHandedOff, OPEN_STATUSES } from "../../core/task/task.ts";
import type { Row } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import { isRegressed, type Task } from "../tasks/tasks.ts";
import { closing } from "./items.ts";
import { ownersOf } from "./notifications.ts";

const isOpen = ({ status }: Task) => OPEN_STATUSES.includes(status);

/** The items that describe a task's state, each with the condition under which it still applies. */
const STILL_APPLIES: Partial<Record<NoticeCode, (task: Task, recipient: string) => boolean>> = {
  ASSIGNED: (task, recipient) =>
    isOpen(task) &&
    task.assignee === recipient &&
    task.accepted_at === null &&
    !task.holders.some(({ name }) => name === recipient),
  READY: ({ status }) => status === "todo",
  UNBLOCKED: ({ status }) => status === "todo",
  REJECTED: ({ status }) => status === "todo",
  LANDING_ASKED: ({ status, verdict, landings }) => status === "done" && verdict === "verified" && !landings,
  LANDING_REFUSED: ({ status }) => status === "todo",
  BLOCKED: ({ status }) => status === "blocked",
  REVIEW: ({ status, verdict }) => status === "review" || (status === "done" && verdict === "needs-review"),
  TRIAGE: ({ status }) => status === "triage",
  OUT_OF_FORCE: isOpen,
  REGRESSED: isRegressed,
  DISAGREEMENT: ({ status, verdict }) => isHandedOff(status) && verdict === "failing",
  SOURCE_CHANGED: isOpen,
};

/** These items ask whoever is responsible for the task, and so pass to each new holder or assignee. */
const isForOwner = ({ code, closer }: Row<"inbox">) =>
  closer !== null && (code === "NOTE" || code === "SOURCE_CHANGED");

/**
 * Closes everyone's items that a change to the task has made obsolete, and passes on those that are now for someone
 * else.
 */
export async function settleItems({ db, now }: Context, task: Task): Promise<void> {
  const open = await db
    .selectFrom("inbox")
    .selectAll()
    .where("task_id", "=", task.id)
    .where("closed_at", "is", null)
    .execute();
  const owners = task.status === "cancelled" ? [] : ownersOf(task);
  // A question to someone who has finished the task stays with them.
  const isMisplaced = (item: Row<"inbox">) =>
    isForOwner(item) &&
    !isHandedOff(task.status) &&
    task.status !== "failed" &&
    !owners.some(({ name }) => name === item.recipient);
  const misplaced = open.filter(isMisplaced).map(({ id }) => id);
  const overtaken = open
    .filter(({ code, recipient }) => STILL_APPLIES[code]?.(task, recipient) === false)
    .map(({ id }) => id);
  const [newOwner] = owners;
  if (newOwner && misplaced.length > 0) {
    const address = {
      recipient: newOwner.name,
      claim_id: newOwner.claim?.id ?? null,
      told_at: null,
      answered_at: null,
    };
    await db.updateTable("inbox").set(address).where("id", "in", misplaced).execute();
  }
  const closed = newOwner ? overtaken : [...overtaken, ...misplaced];
  if (closed.length > 0) await closing(db, now).where("id", "in", closed).execute();
}
