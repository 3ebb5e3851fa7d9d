import * as z from "zod/mini";
import { isoTime } from "../../core/input/duration.ts";
import { optional } from "../../core/input/input-fields.ts";
import { refOf, taskRef } from "../../core/input/refs.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import { disclose } from "../access/label.ts";
import { isOwner } from "../access/permissions.ts";
import { visibleEvents } from "../access/visibility.ts";
import { defineOperation } from "../context/context.ts";
import type { LedgerEvent } from "./events.ts";

/** Says that something happened, and to what. It holds no content, so `read` alone decides who sees the content. */
export interface EventSummary {
  id: number;
  type: LedgerEvent["type"];
  by: string;
  at: string;
  space: string | null;
  task: string | null;
  /** The note, message, asset or task that it is about. */
  ref: string | null;
}

export interface EventPage {
  items: EventSummary[];
  /** Pass it as `after`. Writes are serial, so no event can later appear below it. */
  position: number;
  complete: boolean;
}

const EVENTS_AT_ONCE = 500;

export const listEvents = defineOperation({
  summary: "List the events after a position, oldest first. Without one, give the present position",
  effect: "read",
  isWaiting: true,
  input: () =>
    z.strictObject({
      after: optional(z.int().check(z.minimum(0), z.maximum(2 ** 31 - 1)), "A position, or 0 for the beginning"),
    }),
  async handler(context, { after }): Promise<EventPage> {
    const { db, caller } = context;
    const newest = (await db.selectFrom("events").select("id").orderBy("id", "desc").limit(1).execute())[0]?.id ?? 0;
    if (after === undefined || after >= newest) return { items: [], position: newest, complete: true };

    // Ids have no gaps, so a range of ids bounds the work, however few of its events the reader may see.
    const position = Math.min(newest, after + EVENTS_AT_ONCE);
    const rows = await visibleEvents(context)
      .leftJoin("tasks as subject", "subject.id", "events.task_id")
      .select(["events.id", "events.type", "events.actor", "events.at", "events.task_id"])
      .select(["entries.type as entry_type", "entries.number", "entries.space", "subject.space as task_space"])
      .where("events.id", ">", after)
      .where("events.id", "<=", position)
      .orderBy("events.id")
      .execute();
    const items = rows
      // An event about no task or entry, such as a change to a setting or a token, is shown only to its author and the
      // owner.
      .filter(
        ({ task_id, number, actor }) => (task_id ?? number) !== null || actor === actorKey(caller) || isOwner(context),
      )
      .map(({ id, type, actor, at, task_id, entry_type, number, space, task_space }) => ({
        id,
        type: type as EventSummary["type"],
        by: actorName(actor),
        at: isoTime(at),
        space: task_space ?? space,
        task: task_id === null ? null : taskRef(task_id),
        ref: entry_type === null || number === null ? null : refOf({ type: entry_type, number }),
      }));
    disclose(context, ...items.map(({ ref }) => ref));
    return { items, position, complete: position === newest };
  },
});
