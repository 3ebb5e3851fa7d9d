import { type SqlBool, sql } from "kysely";
import type { Context } from "../context.ts";

// Every read of tasks and entries starts here, so what a reader may not see is absent from rows, totals and errors alike.

function isReadable({ reader }: Context, table: string) {
  const [audience, level] = [sql.ref(`${table}.audience`), sql.ref(`${table}.level`)];
  return sql<SqlBool>`((${audience} is null or ${audience} in (${sql.join(reader.audiences)})) and ${level} <= ${reader.clearance})`;
}

/** Restricted rows have indexes of their own, whose conditions these queries repeat. */
export const hiddenTasks = (context: Context) =>
  sql`select id from tasks where (audience is not null or level > 0) and not ${isReadable(context, "tasks")}`;

/** The ids of the entries that are not visible, and of the retired ones. They are few, so a count can go by exclusion. */
export function hiddenOrRetiredEntries(context: Context) {
  return sql`select id from entries where (audience is not null or level > 0 or status = 'retired')
      and (status = 'retired' or not ${isReadable(context, "entries")})
    union all select id from entries where task_id in (${hiddenTasks(context)})`;
}

/** For a row that belongs to the task in `column`, if to any. */
export function isOnVisibleTask(context: Context, column: string) {
  return sql<SqlBool>`(${sql.ref(column)} is null or ${sql.ref(column)} not in (${hiddenTasks(context)}))`;
}

export function isVisibleEntry(context: Context, table = "entries") {
  return sql<SqlBool>`(${isReadable(context, table)} and ${isOnVisibleTask(context, `${table}.task_id`)})`;
}

export function visibleTasks(context: Context) {
  return context.db.selectFrom("tasks").where(isReadable(context, "tasks"));
}

export function visibleEntries(context: Context) {
  return context.db.selectFrom("entries").where(isVisibleEntry(context));
}
