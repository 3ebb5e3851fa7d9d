import { type SqlBool, sql } from "kysely";
import { actorKey } from "../../core/operation/caller.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";

// How far each actor has read. Positions are an actor's rather than a session's, so they outlast a restart.

/** No space's name starts like this. */
export const threadFeed = (headId: number): string => `#${headId}`;

export async function positionIn({ db, caller }: Context, feed: string): Promise<number | undefined> {
  const own = db.selectFrom("positions").select("entry_id").where("actor", "=", actorKey(caller));
  return (await own.where("feed", "=", feed).executeTakeFirst())?.entry_id;
}

/** A position never moves back. */
export function movePosition({ afterwards, caller }: Context, feed: string, entry_id: number): void {
  afterwards((db) =>
    db
      .insertInto("positions")
      .values({ actor: actorKey(caller), feed, entry_id })
      .onConflict((conflict) =>
        conflict.columns(["actor", "feed"]).doUpdateSet({ entry_id }).where("positions.entry_id", "<", entry_id),
      )
      .execute(),
  );
}

export async function readToEnd(context: Context, space: string): Promise<void> {
  const newest = await visibleEntries(context)
    .select("id")
    .where("space", "=", space)
    .orderBy("id", "desc")
    .limit(1)
    .executeTakeFirst();
  if (newest) movePosition(context, space, newest.id);
}

/** Matches what other sessions wrote past the caller's position in both its space and its thread. */
export function isUnread({ caller, session }: Context) {
  const actor = actorKey(caller);
  const position = (feed: string) =>
    sql`coalesce((select entry_id from positions where actor = ${actor} and feed = ${sql.raw(feed)}), 0)`;
  return sql<SqlBool>`(entries.type != 'session' and entries.session_id != ${session.id} and entries.id > ${position("entries.space")}
    and entries.id > ${position("'#' || coalesce(entries.thread_id, entries.id)")})`;
}
