import { actorName } from "../../core/operation/caller.ts";
import { someOf } from "../../util/text/text.ts";
import { disclose } from "../access/label.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { type Entry, toEntry } from "../entries/entries.ts";
import { markedAs } from "../entries/marks.ts";
import { textsOf } from "../entries/texts.ts";
import type { Task } from "../tasks/tasks.ts";
import { closeOwnItems, closing } from "./items.ts";
import { addItem } from "./notifications.ts";

const NOTES_TAKEN_OVER = 20;

export const answerCommand = (note: Entry): string => `vouch note "…" --reply ${note.ref} --handled`;

/** A task's new holder takes over the items that waited for its last holder, or for nobody yet. */
export async function takeOverItems(context: Context, task: Task, claim_id: number, event: number): Promise<void> {
  const { db, caller, now } = context;
  const holder = { recipient: caller.name, claim_id, session_id: null };
  await db
    .updateTable("inbox")
    .set(holder)
    .where("task_id", "=", task.id)
    .where("closed_at", "is", null)
    .where("code", "=", "SOURCE_CHANGED")
    .execute();
  await closing(db, now)
    .where("task_id", "=", task.id)
    .where("code", "=", "NOTE")
    .where("closer", "is not", null)
    .execute();
  // Starting a task closes the caller's items about the handoffs of its dependencies.
  const prerequisites = db.selectFrom("dependencies").select("after_id").where("task_id", "=", task.id);
  const [notes] = await Promise.all([
    unhandledNotes(context, task),
    closeOwnItems(context, (items) => items.where("code", "=", "HANDOFF").where("inbox.task_id", "in", prerequisites)),
  ]);
  const textOf = await textsOf(context, notes);
  for (const note of notes) {
    const message = `${actorName(note.author)} wrote ${note.ref} on ${task.ref}: ${textOf(note)[0]}`;
    await addItem(
      context,
      { event, about: note },
      { code: "NOTE", message, closer: answerCommand(note) },
      { ...holder, told_at: now },
    );
  }
  disclose(context, ...notes.map(({ ref }) => ref));
  if (notes.length > 0)
    context.tell(
      "NOTES_WAIT",
      `Not yet handled on ${task.ref}: ${someOf(notes.map(({ ref }) => ref))}.`,
      "vouch inbox",
    );
}

/** The notes for whoever works on the task. It leaves out those by its holders, and those that mention someone. */
async function unhandledNotes(context: Context, task: Task): Promise<Entry[]> {
  const { db } = context;
  const mentions = db.selectFrom("links").select("entry_id").where("role", "=", "mention");
  const notes = await visibleEntries(context)
    .selectAll()
    .where("task_id", "=", task.id)
    .where("parent_id", "is", null)
    .where((note) => note.and([note("type", "=", "note"), note("status", "in", ["current", "disputed"])]))
    .where("id", "not in", markedAs(context, "handled"))
    .where((note) => note.not(note.exists(mentions.where("entry_id", "=", note.ref("entries.id")))))
    .orderBy("id")
    .execute();
  if (notes.length === 0) return [];
  const holders = await db.selectFrom("claims").select("name").where("task_id", "=", task.id).execute();
  return notes
    .filter(({ kind, author }) => kind === "note" && !holders.some(({ name }) => name === actorName(author)))
    .slice(-NOTES_TAKEN_OVER)
    .map(toEntry);
}
