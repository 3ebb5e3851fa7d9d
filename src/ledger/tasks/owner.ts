import { sql } from "kysely";
import type { TaskStatus } from "../../core/task/task.ts";
import type { Context } from "../context/context.ts";
import { leaseCutoff } from "./tasks.ts";

// Two facts about a row of `tasks` that depend on the time, for grouping and filtering in the database.

const holder = (context: Context) =>
  sql`(select name from claims where claims.task_id = tasks.id and ended_at is null and renewed_at > ${leaseCutoff(context)} order by claims.id limit 1)`;

/** An import names whoever finished a task as "ann (GitHub)". That task still belongs to its assignee, ann. */
const wasFinishedElsewhere = sql`(tasks.finished_by like '% (%)' and tasks.id in (select task_id from origins))`;

/** The task's holder; or else who handed it off here; or else its assignee. */
export const ownerOfRow = (context: Context) =>
  sql<string | null>`coalesce(case when tasks.status in ('doing', 'blocked') then ${holder(context)}
    when tasks.status in ('review', 'done') and not ${wasFinishedElsewhere} then tasks.finished_by end, tasks.assignee)`;

/** The task's status, with a lapsed claim taken into account. */
export const statusOfRow = (context: Context) =>
  sql<TaskStatus>`case when tasks.status = 'doing' and ${holder(context)} is null then 'todo' else tasks.status end`;
