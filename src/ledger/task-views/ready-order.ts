// The order in which ready tasks are offered: by priority, and each parent after its open subtasks.

import { type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import { OPEN_STATUSES } from "../../core/task/task.ts";
import type { Tables } from "../../store/schema.ts";
import { isOnVisibleTask } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";

type Tasks = SelectQueryBuilder<Tables, "tasks", object>;

/** `height` is how many levels of open subtasks a task has below it. */
export type ReadyPosition = [priority: number, id: number, height: number];

/** An import may have made tasks each other's parents. */
const MOST_LEVELS = 100;

/** A subtask that the reader may not see must not show in the order either. */
const openSubtasksOf = (context: Context, parent: string) =>
  sql`subtask.parent_id = ${sql.ref(parent)} and subtask.status in (${sql.join(OPEN_STATUSES)})
    and ${isOnVisibleTask(context, "subtask.id")}`;

/** PostgreSQL expects this form to hold for half the rows, and so walks its index in order. With `is null` it sorts them all. */
const isLeaf = (context: Context) =>
  sql<SqlBool>`coalesce((select false from tasks subtask where ${openSubtasksOf(context, "tasks.id")} limit 1), true)`;

/** The ids of the first tasks without open subtasks. They come from the index in their order, so a page reads few rows. */
export function firstLeaves(context: Context, ready: Tasks, count: number, after?: readonly number[]) {
  const [priority = -1, id = 0] = after ?? [];
  return ready
    .select("id")
    .where((task) => task(task.refTuple("priority", "id"), ">", task.tuple(priority, id)))
    .where(isLeaf(context))
    .orderBy("priority")
    .orderBy("id")
    .limit(sql.lit(count));
}

/** The tasks that follow all of those. To sort them takes a look at each, so ask only once the others have run out. */
export async function firstParents(
  context: Context,
  ready: Tasks,
  count: number,
  after?: readonly number[],
): Promise<ReadyPosition[]> {
  const [priority = -1, id = 0, height = 0] = after ?? [];
  const levels = sql<number>`(with recursive below (id, depth) as (
      select tasks.id, 0 union all
      select subtask.id, depth + 1 from below, tasks subtask
      where ${openSubtasksOf(context, "below.id")} and depth < ${sql.lit(MOST_LEVELS)})
    select max(depth) from below)`;
  const parents = ready.select(["priority", "id", levels.as("height")]).where((task) => task.not(isLeaf(context)));
  const rows = await context.db
    .selectFrom(parents.as("parents"))
    .selectAll()
    .where((row) => row(row.refTuple("height", "priority", "id"), ">", row.tuple(height, priority, id)))
    .orderBy("height")
    .orderBy("priority")
    .orderBy("id")
    .limit(sql.lit(count))
    .execute();
  return rows.map((row) => [row.priority, row.id, row.height]);
}
