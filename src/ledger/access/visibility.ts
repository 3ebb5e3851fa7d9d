import { type SqlBool, sql } from "kysely";
import type { Context } from "../context/context.ts";

// Every read of tasks and entries starts here, so what a reader may not see is absent from rows, totals and errors alike.

function isCleared({ reader }: Omit<Context, "session">, table: string) {
  const [audience, level] = [sql.ref(`${table}.audience`), sql.ref(`${table}.level`)];
  return sql<SqlBool>`((${audience} is null or ${audience} in (${sql.join(reader.audiences)})) and ${level} <= ${reader.clearance})`;
}

/** Restricted rows have partial indexes, whose conditions these queries repeat. They take no account of spaces. */
export const hiddenTasks = (context: Context) =>
  sql`select id from tasks where (audience is not null or level > 0) and not ${isCleared(context, "tasks")}`;

/**
 * The ids of the entries that are restricted from the reader, and of the retired ones. They are few, so a count can
 * subtract them.
 */
export function hiddenOrRetiredEntries(context: Context) {
  return sql`select id from entries where (audience is not null or level > 0 or status = 'retired')
      and (status = 'retired' or not ${isCleared(context, "entries")})
    union all select id from entries where task_id in (${hiddenTasks(context)})`;
}

/** Matches a row whose `column` is null or names a task that the reader may see. */
export function isOnVisibleTask(context: Context, column: string) {
  const [{ spaces }, task] = [context.reader, sql.ref(column)];
  const isInside = spaces
    ? sql` and (select placed.space from tasks placed where placed.id = ${task}) in (${sql.join(spaces)})`
    : sql``;
  return sql<SqlBool>`(${task} is null or (${task} not in (${hiddenTasks(context)})${isInside}))`;
}

/** A session is visible to those who may enter a space that it has been in. */
export function isVisibleSession({ reader }: Context, column: string) {
  return reader.spaces
    ? sql<SqlBool>`${sql.ref(column)} in (select session_id from memberships where space in (${sql.join(reader.spaces)}))`
    : sql<SqlBool>`true`;
}

export function isVisibleEntry(context: Context, table = "entries") {
  const { spaces } = context.reader;
  const isInside = spaces
    ? sql` and (${sql.ref(`${table}.space`)} in (${sql.join(spaces)})
      or (${sql.ref(`${table}.type`)} = 'session' and ${isVisibleSession(context, `${table}.number`)}))`
    : sql``;
  return sql<SqlBool>`(${isCleared(context, table)} and ${isOnVisibleTask(context, `${table}.task_id`)}${isInside})`;
}

export function visibleTasks(context: Omit<Context, "session">) {
  const { spaces } = context.reader;
  const cleared = context.db.selectFrom("tasks").where(isCleared(context, "tasks"));
  return spaces ? cleared.where("tasks.space", "in", spaces) : cleared;
}

export function visibleEntries(context: Context) {
  return context.db.selectFrom("entries").where(isVisibleEntry(context));
}

/**
 * The events that the reader may see, each joined to its entry if it has one. All events about no task or entry are
 * included.
 */
export function visibleEvents(context: Context) {
  return context.db
    .selectFrom("events")
    .leftJoin("entries", "entries.id", "events.entry_id")
    .where(isOnVisibleTask(context, "events.task_id"))
    .where((event) => event.or([event("events.entry_id", "is", null), isVisibleEntry(context)]));
}

export function visibleSessions(context: Context) {
  return context.db.selectFrom("sessions").where(isVisibleSession(context, "sessions.id"));
}

export function visibleSpaces({ db, reader }: Pick<Context, "db" | "reader">) {
  return reader.spaces ? db.selectFrom("spaces").where("name", "in", reader.spaces) : db.selectFrom("spaces");
}
