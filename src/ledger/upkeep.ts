// Tells the path of a call whether it has any upkeep to do.

import { sql } from "kysely";
import type { Context } from "./context/context.ts";
import { renewalCutoff } from "./tasks/claims.ts";

/**
 * Whether the caller may have claims to renew, or news to receive. Few calls find either, so one query rules both out.
 * It can run before the handler, since a call leaves no news for its own caller.
 */
export async function whatMayBeDue(context: Omit<Context, "session">): Promise<{ renewal: boolean; news: boolean }> {
  const { db, caller, now } = context;
  const { rows } = await sql<Record<"claim" | "item" | "reminder", 1 | null>>`select
    (select 1 from claims where name = ${caller.name} and ended_at is null and renewed_at <= ${renewalCutoff(context)} limit 1) as claim,
    (select 1 from inbox where recipient = ${caller.name} and closed_at is null and told_at is null limit 1) as item,
    (select 1 from reminders where name = ${caller.name} and due_at <= ${now} limit 1) as reminder`.execute(db);
  const [found] = rows;
  return { renewal: found?.claim === 1, news: found?.item === 1 || found?.reminder === 1 };
}
