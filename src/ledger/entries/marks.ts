import { isoTime } from "../../core/input/duration.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import type { Row } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import type { Entry } from "./entries.ts";

export type Mark = Row<"marks">["mark"];

export interface MarkView {
  by: string;
  at: string;
  reason: string | null;
}

export const viewMark = ({ actor, at, reason }: Row<"marks">): MarkView => ({
  by: actorName(actor),
  at: isoTime(at),
  reason,
});

export function marksOn({ db }: Context, entry: Entry, marks: readonly Mark[]): Promise<Row<"marks">[]> {
  return db
    .selectFrom("marks")
    .selectAll()
    .where("mark", "in", marks)
    .where("entry_id", "=", entry.id)
    .orderBy("at")
    .execute();
}

/** A subquery for the ids of the entries that have this mark. */
export const markedAs = ({ db }: Context, mark: Mark) =>
  db.selectFrom("marks").select("entry_id").where("mark", "=", mark);

/** Each actor can mark an entry once, and marking it again replaces the reason. Returns the event. */
export async function addMark(context: Context, entry: Entry, mark: Mark, reason: string | null): Promise<number> {
  const { db, caller, now } = context;
  await db
    .insertInto("marks")
    .values({ entry_id: entry.id, mark, actor: actorKey(caller), reason, at: now })
    .onConflict((conflict) => conflict.columns(["mark", "entry_id", "actor"]).doUpdateSet({ reason, at: now }))
    .execute();
  return recordEvent(context, entry, { type: "marked", ref: entry.ref, mark, reason });
}

/** Takes off marks of one kind, and returns the event. */
export async function dropMarks(
  context: Context,
  entry: Entry,
  marks: readonly Row<"marks">[],
  reason: string | null,
): Promise<number> {
  const [{ mark }] = marks as [Row<"marks">];
  await context.db
    .deleteFrom("marks")
    .where("mark", "=", mark)
    .where("entry_id", "=", entry.id)
    .where(
      "actor",
      "in",
      marks.map(({ actor }) => actor),
    )
    .execute();
  return recordEvent(context, entry, { type: "unmarked", ref: entry.ref, mark, reason });
}
