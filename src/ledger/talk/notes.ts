import * as z from "zod/mini";
import { actorKey, actorName } from "../../core/caller.ts";
import { isoTime } from "../../core/duration.ts";
import { VouchError } from "../../core/errors.ts";
import { described, filled, heldTaskId } from "../../core/fields.ts";
import { noteRef, taskRef } from "../../core/refs.ts";
import { insert } from "../../store/store.ts";
import { type Context, defineOperation } from "../context.ts";
import { recordEvent } from "../events.ts";
import { namedOrHeldTask } from "../tasks/claims.ts";
import { mentions } from "../tasks/fields.ts";
import { notify, notifyHolders } from "./inbox.ts";

export interface NoteView {
  id: string;
  task: string | null;
  body: string;
  by: string;
  at: string;
}

export const addTaskNote = defineOperation({
  summary: "Write a note on a task. Its holder is told",
  effect: "write",
  input: () =>
    z.strictObject({
      body: described(filled(), "The note"),
      task: heldTaskId(),
      mentions: mentions("Who else should be told"),
    }),
  async handler(context, input) {
    const task = await namedOrHeldTask(context, input.task);
    const { db, caller, now } = context;
    const id = await insert(db, "notes", { task_id: task.id, author: actorKey(caller), body: input.body, at: now });
    const event = await recordEvent(context, task.id, {
      type: "noted",
      note: noteRef(id),
      mentions: input.mentions ?? [],
    });
    const message = `${caller.name} wrote ${noteRef(id)} on ${task.ref}: ${input.body}`;
    await notify(context, event, input.mentions ?? [], "NOTE", message);
    await notifyHolders(context, event, task.holders, "NOTE", message);
    return viewNote(context, id);
  },
});

export async function viewNote({ db }: Context, id: number): Promise<NoteView> {
  const note = await db.selectFrom("notes").selectAll().where("id", "=", id).executeTakeFirst();
  if (!note)
    throw new VouchError("not_found", `There is no ${noteRef(id)}.`, "A task's notes are in its story: vouch show ID");
  const task = note.task_id === null ? null : taskRef(note.task_id);
  return { id: noteRef(id), task, body: note.body, by: actorName(note.author), at: isoTime(note.at) };
}
