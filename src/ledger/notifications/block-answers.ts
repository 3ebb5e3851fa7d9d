import { actorName } from "../../core/operation/caller.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { type Entry, toEntry } from "../entries/entries.ts";
import { marksOn } from "../entries/marks.ts";
import { textsOf } from "../entries/texts.ts";
import type { Task } from "../tasks/tasks.ts";
import { closing } from "./items.ts";
import { holdersOf, notify, type Recipient } from "./notifications.ts";

const ANSWERS = 5;

/** Who waits on a task's last block, and the latest notes that others have written on it since, oldest first. */
export async function answersToBlock(context: Context, task: Task): Promise<{ askers: Recipient[]; notes: Entry[] }> {
  const events = context.db.selectFrom("events").where("events.task_id", "=", task.id);
  const blocks = events.select(["id", "actor"]).where("type", "=", "blocked");
  const block = await blocks.orderBy("id", "desc").limit(1).executeTakeFirst();
  if (!block) return { askers: [], notes: [] };
  // A worker's claim ends with its block, so a blocked task may have no holder.
  const askers = task.claims.length > 0 ? holdersOf(task.claims) : [{ name: actorName(block.actor) }];
  const asking = askers.map(({ name }) => name);
  const since = events.select("entry_id").where("events.type", "=", "noted").where("events.id", ">", block.id);
  const notes = await visibleEntries(context)
    .selectAll()
    .where("id", "in", since)
    .where("status", "in", ["current", "disputed"])
    .where(
      "author",
      "not in",
      asking.flatMap((name) => [`agent:${name}`, `person:${name}`] as const),
    )
    .orderBy("id", "desc")
    .limit(ANSWERS)
    .execute();
  return { askers, notes: notes.reverse().map(toEntry) };
}

/** Unblocking ends the holder's claim, and its items with it. This keeps the answers in the catch-up of whoever asked. */
export async function passOnAnswers(context: Context, task: Task, event: number): Promise<void> {
  const { askers, notes } = await answersToBlock(context, task);
  const textOf = await textsOf(context, notes);
  for (const note of notes) {
    if ((await marksOn(context, note, ["handled"])).length > 0) continue;
    const earlier = closing(context.db, context.now).where("entry_id", "=", note.id).where("code", "=", "NOTE");
    await earlier
      .where(
        "recipient",
        "in",
        askers.map(({ name }) => name),
      )
      .execute();
    const message = `${task.ref} is unblocked. ${actorName(note.author)} answered in ${note.ref}: ${textOf(note)[0]}`;
    await notify(
      context,
      { event, about: note },
      { to: askers, code: "UNBLOCKED", message, closer: `vouch start ${task.ref}` },
    );
  }
}
