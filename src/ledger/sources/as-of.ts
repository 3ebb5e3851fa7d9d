import { isPersonKey } from "../../core/operation/caller.ts";
import type { SourceStatus } from "../../core/task/entry-kinds.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "../entries/entries.ts";
import type { FieldChange } from "../events/events.ts";
import type { Task } from "../tasks/tasks.ts";

// What a source was at an earlier time.

export async function versionAt({ db }: Context, entry: Entry, time: number): Promise<number> {
  const earlier = db.selectFrom("versions").select("version").where("entry_id", "=", entry.id).where("at", "<=", time);
  return (await earlier.orderBy("version", "desc").limit(1).executeTakeFirst())?.version ?? 1;
}

export async function statusAt({ db }: Context, entry: Entry, time: number): Promise<SourceStatus> {
  const events = db.selectFrom("events").selectAll().where("entry_id", "=", entry.id).where("at", "<=", time);
  const disputers = new Set<string>();
  let isRetired = false;
  for (const { type, actor, data } of await events
    .where("type", "in", ["marked", "unmarked"])
    .orderBy("id")
    .execute()) {
    const { mark } = JSON.parse(data);
    if (mark === "retired") isRetired = type === "marked";
    if (mark !== "disputed") continue;
    if (type === "marked") disputers.add(actor);
    else if (isPersonKey(actor)) disputers.clear();
    else disputers.delete(actor);
  }
  const replacement = await db
    .selectFrom("entries")
    .select("id")
    .where("replaces_id", "=", entry.id)
    .where("at", "<=", time)
    .executeTakeFirst();
  return isRetired ? "retired" : replacement ? "superseded" : disputers.size > 0 ? "disputed" : "current";
}

/** A task's title and description with the later edits undone, and how many of those there were. */
export async function wordingAt({ db }: Context, task: Task, time: number) {
  const later = db
    .selectFrom("events")
    .select("data")
    .where("task_id", "=", task.id)
    .where("type", "=", "edited")
    .where("at", ">", time);
  const wording = { title: task.title, description: task.description, edits: 0 };
  for (const { data } of await later.orderBy("id", "desc").execute()) {
    const changes = (JSON.parse(data).changes as FieldChange[]).filter(
      ({ field }) => field === "title" || field === "description",
    );
    for (const { field, from } of changes) Object.assign(wording, { [field]: from });
    if (changes.length > 0) wording.edits++;
  }
  return wording;
}
