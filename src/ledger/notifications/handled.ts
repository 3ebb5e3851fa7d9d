import { VouchError } from "../../core/errors/errors.ts";
import type { NoticeCode } from "../../core/errors/notices.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { disclose } from "../access/label.ts";
import { isPerson } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "../entries/entries.ts";
import { addMark } from "../entries/marks.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";
import { closeOwnItems, closing, inboxOf, ownItems, stillOpen } from "./items.ts";
import { authorOf, isCaller, notify, ownersOf, type Recipient } from "./notifications.ts";

/** Marks a note as dealt with, and tells its author. `answer` is the note that says how, if there is one. */
export async function handleNote(context: Context, note: Entry, answer: Entry | null): Promise<void> {
  const { db, caller, now } = context;
  const owners = note.task_id === null ? [] : ownersOf(await loadTask(context, note.task_id));
  const answersForIt = note.author === actorKey(caller) || owners.some(({ name }) => name === caller.name);
  const wasAsked = await inboxOf(context).select("id").where("entry_id", "=", note.id).limit(1).executeTakeFirst();
  if (!answersForIt && !wasAsked && !isPerson(context)) {
    const hint = `Answer it without closing it: vouch note "…" --reply ${note.ref}`;
    throw new VouchError("not_allowed", `${note.ref} does not wait for you, so you cannot mark it as handled.`, hint);
  }

  // A source that moved, a dispute and a definition to verify are not settled by an answer.
  await closeOwnItems(context, (items) =>
    items.where("entry_id", "=", note.id).where("code", "not in", ["SOURCE_CHANGED", "DISPUTED", "VERIFY"]),
  );
  // Each person who is mentioned must close their own item, unless the author withdraws the question.
  const settled: NoticeCode[] = note.author === actorKey(caller) ? ["NOTE", "MENTION"] : ["NOTE"];
  await closing(db, now).where("entry_id", "=", note.id).where("code", "in", settled).execute();
  const event = await addMark(context, note, "handled", answer?.ref ?? null);
  const author = authorOf(context, note);
  if (answer || isCaller(context, author)) return;
  await notify(
    context,
    { event, about: note },
    { to: [author], code: "HANDLED", message: `${caller.name} handled ${note.ref}, without an answer.` },
  );
  disclose(context, note.ref);
  context.tell(
    "HANDLED_WITHOUT_ANSWER",
    `${author.name} learns only that ${note.ref} is handled.`,
    `vouch note "…" --reply ${note.ref}`,
  );
}

export async function markAnswered(context: Context, note: Entry): Promise<void> {
  const asks = (await ownItems(context, stillOpen(context).where("entry_id", "=", note.id))).select("inbox.id");
  await context.db.updateTable("inbox").set({ answered_at: context.now }).where("id", "in", asks).execute();
}

/**
 * A person who replies in a thread has read it, and has answered all that it asks of them, short of a vote. An agent
 * may have seen one post alone, so its reply closes no other.
 */
export async function closeMentionsIn(context: Context, opener: Entry): Promise<void> {
  if (!isPerson(context)) return;
  await closeOwnItems(context, (items) =>
    items
      .where("code", "in", ["MENTION", "NOTE"])
      .where("kind", "not in", ["poll", "event"])
      .where((item) => item.or([item("entry_id", "=", opener.id), item("parent_id", "=", opener.id)])),
  );
}

/**
 * A person's remark on a task answers the mentions of them in its story, and this returns who asked. An agent's does
 * not, since agents also note their progress there.
 */
export async function closeMentionsOn(context: Context, task: Task): Promise<Recipient[]> {
  if (!isPerson(context)) return [];
  const mentions = stillOpen(context).where("inbox.task_id", "=", task.id).where("code", "=", "MENTION");
  // A mention in a decision is about the task, whose author did not ask.
  const asks = await (await ownItems(context, mentions))
    .innerJoin("events", "events.id", "inbox.event_id")
    .select(["inbox.id", "events.actor as author", "inbox.from_session as session_id"])
    .execute();
  const ids = asks.map(({ id }) => id);
  if (ids.length > 0) await closing(context.db, context.now).where("id", "in", ids).execute();
  return asks.map((ask) => authorOf(context, ask));
}
