import { actorName } from "../../core/caller.ts";
import { isoTime } from "../../core/duration.ts";
import { parseRef } from "../../core/refs.ts";
import type { Context } from "../context.ts";
import type { LedgerEvent } from "../events.ts";
import { handoffBody } from "./handoff-record.ts";
import type { Task } from "./task.ts";

/** An event, with the text of the note or handoff that it records. */
export type StoryEntry = LedgerEvent & { by: string; at: string; text?: string };

/** The task's last `limit` events, oldest first, and how many there are in all. */
export async function storyOf(
  { db }: Context,
  task: Task,
  limit: number,
): Promise<{ entries: StoryEntry[]; total: number }> {
  // A run's end tells its story; its beginning would only double the lines.
  const events = db.selectFrom("events").where("task_id", "=", task.id).where("type", "!=", "run_began");
  const rows = await events.selectAll().orderBy("id", "desc").limit(limit).execute();
  const { total } =
    rows.length < limit
      ? { total: rows.length }
      : await events.select((event) => event.fn.countAll<number>().as("total")).executeTakeFirstOrThrow();
  const entries = rows
    .reverse()
    .map(
      ({ type, data, actor, at }): StoryEntry => ({ type, by: actorName(actor), at: isoTime(at), ...JSON.parse(data) }),
    );

  const noteIds = entries.flatMap((entry) => (entry.type === "noted" ? parseRef(entry.note).id : []));
  const notes =
    noteIds.length === 0
      ? []
      : await db.selectFrom("notes").select(["id", "body"]).where("id", "in", noteIds).execute();
  const noteBodies = new Map(notes.map(({ id, body }) => [id, body]));
  for (const entry of entries) {
    if (entry.type === "noted") entry.text = noteBodies.get(parseRef(entry.note).id);
    if (entry.type === "handed_off") {
      entry.text = handoffBody(
        await db.selectFrom("handoffs").select("body").where("id", "=", entry.handoff).executeTakeFirstOrThrow(),
      ).what;
    }
  }
  return { entries, total };
}
