import { VouchError } from "../../core/errors/errors.ts";
import { taskRef } from "../../core/input/refs.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { Restriction } from "../../store/store.ts";
import { mayRead, readerNamed } from "../access/reader.ts";
import { isOpenTo } from "../access/restriction.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { notify } from "../notifications/notifications.ts";
import { dropDependency } from "../tasks/dependencies.ts";
import { type Task, withClaims } from "../tasks/tasks.ts";

// Whoever may read a task may read its parent and its dependencies. Otherwise they would see it held up for no visible
// reason, which would reveal the hidden task.

function narrowerLink(dependent: string, other: string): VouchError {
  const hint = "Give both the same --group and --classification, or do without the link.";
  return new VouchError(
    "not_allowed",
    `Not all who may read ${dependent} may read ${other}, which it is linked to.`,
    hint,
  );
}

/** Checks a task that was just filed or edited against its links and the people on it. */
export async function requireConsistentReaders(context: Context, task: Task): Promise<void> {
  const { db, settings, caller } = context;
  const prerequisites = db.selectFrom("dependencies").select("after_id").where("task_id", "=", task.id);
  const above = await visibleTasks(context)
    .select(["id", "audience", "level"])
    .where((other) => other.or([other("id", "in", prerequisites), other("id", "=", task.parent_id ?? 0)]))
    .orderBy("id")
    .execute();
  const narrower = above.find((other) => !isOpenTo(other, task));
  if (narrower) throw narrowerLink(task.revision === 1 ? "the new task" : task.ref, taskRef(narrower.id));

  const workers = [...task.holders.map(({ name }) => name), ...(task.assignee === null ? [] : [task.assignee])];
  const outsider = workers.find((name) => name !== caller.name && !mayRead(readerNamed(settings, name), task));
  if (outsider === undefined) return;
  const hint = `Choose someone who may, or ask ${settings.owner} to change groups.NAME or clearance.NAME.`;
  throw new VouchError("not_allowed", `${outsider} may not read this task, and so cannot work on it.`, hint);
}

/**
 * Call this before a task is restricted further. It cuts links from tasks that the caller cannot see, since a refusal
 * would reveal them.
 */
export async function detachOutsiders(context: Context, task: Task, restriction: Restriction): Promise<void> {
  const { db, reader } = context;
  const dependents = db.selectFrom("dependencies").select("task_id").where("after_id", "=", task.id);
  const below = await db
    .selectFrom("tasks")
    .selectAll()
    .where((other) => other.or([other("id", "in", dependents), other("parent_id", "=", task.id)]))
    .orderBy("id")
    .execute();
  for (const other of await withClaims(
    context,
    below.filter((other) => !isOpenTo(restriction, other)),
  )) {
    if (mayRead(reader, other)) throw narrowerLink(other.ref, task.ref);
    await dropDependency(context, other.id, task.id);
    await db
      .updateTable("tasks")
      .set({ parent_id: null })
      .where("id", "=", other.id)
      .where("parent_id", "=", task.id)
      .execute();
    const event = await recordEvent(context, other.id, { type: "detached" });
    const message = `${other.ref} lost its link to a task that its readers may no longer read.`;
    await notify(
      context,
      { event, about: other },
      { to: [actorName(other.creator), other.assignee], code: "DETACHED", message },
    );
  }
}
