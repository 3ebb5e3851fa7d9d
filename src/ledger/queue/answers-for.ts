import { type SqlBool, sql } from "kysely";
import type { NoticeCode } from "../../core/errors/notices.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { isOwner } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import { stillOpen } from "../notifications/items.ts";

/** The inbox items that ask for a decision about a task. */
export const TASK_CODES: NoticeCode[] = ["REVIEW", "DISAGREEMENT", "REGRESSED", "BLOCKED", "TRIAGE"];

/**
 * Matches the tasks that the caller filed or was asked about, and those that their agents filed. The owner answers for
 * every agent's.
 */
export function answersFor(context: Context) {
  const { caller } = context;
  const asked = stillOpen(context).select("inbox.task_id").where("code", "in", TASK_CODES);
  const byOwnAgent = sql`exists (select 1 from entries join sessions on sessions.id = entries.session_id
    where entries.type = 'task' and entries.number = tasks.id and sessions.person = ${caller.name})`;
  return sql<SqlBool>`(tasks.creator = ${actorKey(caller)} or tasks.id in ${asked}
    or (tasks.creator like 'agent:%' and ${isOwner(context) ? sql`true` : byOwnAgent}))`;
}
