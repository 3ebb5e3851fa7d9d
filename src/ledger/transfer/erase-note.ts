import { sql } from "kysely";
import { VouchError } from "../../core/errors/errors.ts";
import { parseRef } from "../../core/input/refs.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import type { Delta } from "../../util/text/delta.ts";
import { isOwner } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import { type Entry, loadEntry, saveEntry } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { saveContent, textContent } from "../entries/versions.ts";
import { recordEvent } from "../events/events.ts";
import { retire } from "../knowledge/dispute-and-retire.ts";
import { closing } from "../notifications/items.ts";
import { ERASED, eraseFromTasks } from "./erase-definition.ts";
import { either, holds, isAmong, type Rewriter, withStrings } from "./rewriter.ts";

/** The note stays as a retired stub, so that what refers to it still leads somewhere. Returns its id. */
export async function eraseNote(given: Context, rewriter: Rewriter, id: string): Promise<string> {
  const context = isOwner(given) ? await withAccessTo(given, id) : given;
  const found = await loadEntry(context, id, ["note"]);
  if (!isOwner(context) && found.author !== actorKey(context.caller)) {
    const message = `Only the ledger's owner may erase ${found.ref}, which ${actorName(found.author)} wrote.`;
    throw new VouchError(
      "not_allowed",
      message,
      `Ask ${context.settings.owner}, or retire it: vouch retire ${found.ref}`,
    );
  }
  await eraseDerivedText(rewriter, found);
  // Retiring comes first, since it needs the note's definitions in order to stop their tasks.
  const retired = await retire(context, found, { reason: ERASED });
  await eraseFromTasks(context, rewriter, retired);
  await closing(context.db, context.now).where("entry_id", "=", found.id).where("code", "=", "VERIFY").execute();

  const ofNote = isAmong("entry_id", [found.id]);
  const stub = textContent(ERASED);
  await rewriter.remove("definitions", ofNote);
  await rewriter.change("versions", ofNote, () => ({ ...stub, body: JSON.stringify([ERASED] satisfies Delta) }));
  // The stub is a new version, so that no citation becomes valid again if the note is brought back.
  const note = await saveEntry(context, retired, { version: retired.version + 1 });
  await saveContent(context, note, stub);
  await indexEntry(context, note);
  await recordEvent(context, note, { type: "erased", subject: note.ref });
  return note.ref;
}

/** The owner must be able to erase even an agent's private note. The reply shows nothing of it. */
async function withAccessTo(context: Context, id: string): Promise<Context> {
  const restriction = await context.db
    .selectFrom("entries")
    .leftJoin("tasks", "tasks.id", "entries.task_id")
    .select(["entries.audience as own", "tasks.audience as of_task"])
    .where("type", "=", "note")
    .where("number", "=", parseRef(id).id ?? 0)
    .execute();
  const audiences = [...context.reader.audiences, ...restriction.flatMap(Object.values).filter(Boolean)];
  return { ...context, reader: { audiences, clearance: CLASSIFICATIONS.length - 1 } };
}

/** Erases what the ledger derived from the text, and what was said about this note alone, since both may quote it. */
async function eraseDerivedText(rewriter: Rewriter, note: Entry): Promise<void> {
  const ofNote = isAmong("entry_id", [note.id]);
  // An item about the note that this one replaced quotes this one, under this one's event.
  const fromItsEvents = sql<boolean>`event_id in (select id from events where entry_id = ${note.id})`;
  await rewriter.change("inbox", either(ofNote, fromItsEvents), () => ({ message: `${note.ref} was erased.` }));
  await rewriter.change("marks", ofNote, ({ mark, reason }) => ({
    reason: mark === "handled" ? reason : reason && ERASED,
  }));
  await rewriter.change("events", ofNote, ({ data }) => ({
    data: withStrings(data, (text, [member]) => (member === "reason" ? ERASED : text)),
  }));
  const isOnlyAboutIt = sql<boolean>`'report:' || id in (select target from links own
    where entry_id = ${note.id} and role = 'report' and not exists (select 1 from links other
      where other.role = 'report' and other.target = own.target and other.entry_id <> own.entry_id))`;
  await rewriter.change("reports", isOnlyAboutIt, () => ({ trail: JSON.stringify({ what: ERASED }) }));
  await rewriter.remove("recaps", isAmong("space", [note.space]));
  const namesIt = ["inputs", "report"].map((column) => holds(column, `${note.ref}"`));
  await rewriter.remove("work_receipts", either(...namesIt));
}
