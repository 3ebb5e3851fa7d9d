import { sql } from "kysely";
import { visibleEvents } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import type { LedgerEvent } from "../events/events.ts";

/** The events that could change a recap. Runs, reminders and the like do not. */
const NEWS: LedgerEvent["type"][] = [
  ...(["created", "edited", "started", "released", "declined", "blocked", "failed", "cancelled", "retried"] as const),
  ...(["handed_off", "approved", "rejected", "rechecked", "finished", "admitted", "archived", "unarchived"] as const),
  ...(["noted", "wrote", "revised", "marked", "unmarked"] as const),
];

/** A recap is the same for everyone in its space, so it is made by a reader with no group and no clearance. */
export const asAnyoneIn = (context: Context, space: string): Context => ({
  ...context,
  reader: { audiences: ["nobody"], clearance: 0, spaces: [space] },
});

/** The events of the reader's spaces that are about a task or an entry. */
export function newsOf(context: Context) {
  return visibleEvents(context)
    .where("events.type", "in", NEWS)
    .where((event) => event.or([event("events.task_id", "is not", null), event("events.entry_id", "is not", null)]));
}

/** For a row of `newsOf`, the entry that heads its thread. */
export const headOfEvent = sql<number>`coalesce(entries.thread_id, entries.id,
  (select own.id from entries own where own.type = 'task' and own.number = events.task_id))`;
