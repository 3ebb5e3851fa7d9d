import { sql } from "kysely";
import type { Delta } from "../../util/text/delta.ts";
import type { Context } from "../context/context.ts";
import { type Entry, saveEntry } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { contentOf, saveContent, textContent } from "../entries/versions.ts";
import { retire } from "../knowledge/dispute-and-retire.ts";
import { closing } from "../notifications/items.ts";
import { eraseFromTasks } from "./erase-definition.ts";
import { ERASED, eraseFromInboxes } from "./quotations.ts";
import { either, holds, isAmong, type Rewriter, withStrings } from "./rewriter.ts";

/** A note, message, chronicle entry or asset stays as a retired stub, so that what refers to it still leads somewhere. */
export async function eraseWritten(context: Context, rewriter: Rewriter, found: Entry): Promise<void> {
  await eraseFromInboxes(rewriter, found.ref, [(await contentOf(context, found)).body]);
  // Retiring comes first, since it needs a note's definitions in order to stop their tasks.
  const retired = await retire(context, found, { reason: ERASED });
  await eraseFromTasks(context, rewriter, retired);
  await closing(context.db, context.now).where("entry_id", "=", found.id).where("code", "=", "VERIFY").execute();

  const ofEntry = isAmong("entry_id", [found.id]);
  const stub = textContent(ERASED);
  await rewriter.remove("definitions", ofEntry);
  await rewriter.remove("answers", ofEntry);
  await rewriter.change("entries", isAmong("id", [found.id]), ({ detail }) => ({
    detail: withStrings(detail, (text, [member]) => (member === "options" ? ERASED : text)),
  }));
  await rewriter.change("versions", ofEntry, () => ({ ...stub, body: JSON.stringify([ERASED] satisfies Delta) }));
  // The stub is a new version, so that no citation becomes valid again if the entry is brought back.
  const entry = await saveEntry(context, retired, { version: retired.version + 1 });
  await saveContent(context, entry, stub);
  await indexEntry(context, entry);
}

/** Erases what the ledger derived from an entry's text, and what was said about it alone, since both may quote it. */
export async function eraseDerivedText(rewriter: Rewriter, entry: Entry): Promise<void> {
  const ofEntry = isAmong("entry_id", [entry.id]);
  // An item about the note that this one replaced quotes this one, under this one's event.
  const fromItsEvents = sql<boolean>`event_id in (select id from events where entry_id = ${entry.id})`;
  await rewriter.change("inbox", either(ofEntry, fromItsEvents), () => ({ message: `${entry.ref} was erased.` }));
  await rewriter.change("marks", ofEntry, ({ mark, reason }) => ({
    reason: mark === "handled" ? reason : reason && ERASED,
  }));
  await rewriter.change("events", ofEntry, ({ data }) => ({
    data: withStrings(data, (text, [member]) => (member === "reason" || member === "answer" ? ERASED : text)),
  }));
  const isOnlyAboutIt = sql<boolean>`'report:' || id in (select target from links own
    where entry_id = ${entry.id} and role = 'report' and not exists (select 1 from links other
      where other.role = 'report' and other.target = own.target and other.entry_id <> own.entry_id))`;
  await rewriter.change("reports", isOnlyAboutIt, () => ({ trail: JSON.stringify({ what: ERASED }) }));
  await rewriter.remove("recaps", isAmong("space", [entry.space]));
  const namesIt = ["inputs", "report"].map((column) => holds(column, `${entry.ref}"`));
  await rewriter.remove("work_receipts", either(...namesIt));
}
