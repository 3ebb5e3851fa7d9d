import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { filled, name, optional, spaceField } from "../../core/input/input-fields.ts";
import { NOTE_KINDS } from "../../core/task/entry-kinds.ts";
import { privateField, restrictionFields } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { loadEntry } from "../entries/entries.ts";
import { openerOf } from "../entries/threads.ts";
import { closeMentionsIn, handleNote, markAnswered } from "../notifications/handled.ts";
import { mentionsField } from "../notifications/mentions.ts";
import { viewWritten, type Written } from "../posts/entry-view.ts";
import { defineWrite } from "../reports/define-write.ts";
import { namedOrHeldTask } from "../tasks/claims.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";
import { ifVersionField, requireVersion } from "./succession.ts";
import { writeNote } from "./write-note.ts";

export interface Noted extends Written {
  /** The note that this call marked as handled. Without an answer, the reply is that note itself. */
  handled: string | null;
}

const misuse = (message: string, hint: string) => new VouchError("invalid_input", message, hint);

export const addTaskNote = defineWrite({
  summary: "Write a note, or answer one. A remark goes on the task you hold; a note with a kind, to the space",
  fields: () => ({
    body: optional(filled(), "The note. An @name in it is a mention"),
    task: optional(name(), "The task that it is about"),
    kind: optional(z.enum(NOTE_KINDS), `What it is: ${NOTE_KINDS.slice(1).join(", ")}`),
    replaces: optional(name(), "The note that no longer holds"),
    if_version: ifVersionField("the note that it replaces"),
    mentions: mentionsField("Who should answer"),
    note_id: optional(name(), "The note to answer"),
    handled: optional(z.boolean(), "Mark the note that is answered as dealt with"),
    space: spaceField("The space, for a note on no task"),
    private: privateField(),
    ...restrictionFields(),
  }),
  async handler(context, input): Promise<Noted> {
    const { body } = input;
    if (input.if_version !== undefined && input.replaces === undefined)
      throw misuse("A version goes with the note to replace.", 'For example: vouch note "…" --replaces note:42');
    if (input.note_id === undefined) {
      if (input.handled)
        throw misuse("Say which note is handled.", 'For example: vouch note "Done" --reply note:42 --handled');
      if (body === undefined)
        throw misuse("A note needs text.", 'For example: vouch note "Staging is down" --task T-7');
      const replaces = input.replaces === undefined ? undefined : await loadEntry(context, input.replaces, ["note"]);
      if (replaces) requireVersion(replaces, input.if_version);
      const isRemark = (input.kind ?? "note") === "note" && !replaces && input.space === undefined;
      const task =
        input.task === undefined
          ? isRemark
            ? await heldTaskIfAny(context)
            : undefined
          : await loadTask(context, input.task);
      return {
        ...(await viewWritten(context, await writeNote(context, { ...input, text: body, task, replaces }))),
        handled: null,
      };
    }

    if (input.replaces !== undefined) throw misuse("An answer replaces nothing.", "Write two notes.");
    if (/^msg:/.test(input.note_id))
      throw misuse(`${input.note_id} is a message.`, `Answer it with: vouch say "…" --reply ${input.note_id}`);
    const asked = await loadEntry(context, input.note_id, ["note"]);
    if (input.task !== undefined && (await loadTask(context, input.task)).id !== asked.task_id)
      throw misuse(`${asked.ref} is not on that task.`, "Leave the task out: an answer goes where its note is.");
    if (body === undefined && !input.handled)
      throw misuse("An answer needs text.", `To close the note without one: vouch ack ${asked.ref}`);
    const opener = await openerOf(context, asked);
    const answer =
      body === undefined
        ? null
        : await writeNote(context, { ...input, text: body, task: undefined, replaces: undefined, opener });
    if (input.handled) await handleNote(context, asked, answer);
    else await markAnswered(context, asked);
    if (answer) await closeMentionsIn(context, opener);
    return { ...(await viewWritten(context, answer ?? asked)), handled: input.handled ? asked.ref : null };
  },
});

/**
 * Gives undefined only where the caller holds no task. Someone who holds several, or has just lost one, must say which
 * they mean.
 */
function heldTaskIfAny(context: Context): Promise<Task | undefined> {
  return namedOrHeldTask(context, undefined).catch((error: unknown) => {
    if (error instanceof VouchError && error.code === "no_task") return undefined;
    throw error;
  });
}
