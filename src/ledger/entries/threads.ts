import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { type Entry, entryWithId } from "./entries.ts";

// Threads are flat: an answer to an answer is one more answer to the first message or note.

export const openerOf = async (context: Context, entry: Entry): Promise<Entry> =>
  entry.parent_id === null ? entry : entryWithId(context, entry.parent_id);

/** A message or note with the answers to it. */
export function exchangeOf(context: Context, opener: Entry) {
  const head = opener.thread_id ?? opener.id;
  return visibleEntries(context).where((entry) =>
    entry.or([
      entry("id", "=", opener.id),
      entry.and([entry("thread_id", "=", head), entry("parent_id", "=", opener.id)]),
    ]),
  );
}
