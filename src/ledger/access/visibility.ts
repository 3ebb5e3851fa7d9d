import { type SqlBool, sql } from "kysely";
import type { Context } from "../context.ts";

// Every read of tasks and entries starts here, so what a reader may not see is absent from rows, totals and errors alike.

function isReadable({ reader }: Context, table: string) {
  const [audience, level] = [sql.ref(`${table}.audience`), sql.ref(`${table}.level`)];
  return sql<SqlBool>`((${audience} is null or ${audience} in (${sql.join(reader.audiences)})) and ${level} <= ${reader.clearance})`;
}

/** For a row that belongs to the task in `column`, if to any. Restricted tasks have an index, whose condition this repeats. */
export function isOnVisibleTask(context: Context, column: string) {
  const hidden = sql`select id from tasks where (audience is not null or level > 0) and not ${isReadable(context, "tasks")}`;
  return sql<SqlBool>`(${sql.ref(column)} is null or ${sql.ref(column)} not in (${hidden}))`;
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
