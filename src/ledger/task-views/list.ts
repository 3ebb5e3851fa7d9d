import { type SelectQueryBuilder, sql } from "kysely";
import * as z from "zod/mini";
import { listOf, name, optional, spaceField } from "../../core/input/input-fields.ts";
import { OPEN_STATUSES, TASK_STATUSES, type TaskStatus } from "../../core/task/task.ts";
import type { Tables } from "../../store/schema.ts";
import { plural } from "../../util/text/text.ts";
import { hiddenTasks, visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { countOf, fitPage, type Page, type Paging, pagingFields, resumePaging } from "../context/paging.ts";
import { workableDefinitions } from "../definitions/capabilities.ts";
import { spaceOf } from "../membership/membership.ts";
import { assigneeOf } from "../notifications/mentions.ts";
import { hasStatus, isReady } from "../tasks/dependencies.ts";
import { leaseCutoff, loadTask, withClaims } from "../tasks/tasks.ts";
import { firstLeaves, firstParents, type ReadyPosition } from "./ready-order.ts";
import { summarize, type TaskSummary } from "./task-view.ts";

export type Tasks = SelectQueryBuilder<Tables, "tasks", object>;

const labelsField = () => optional(listOf(name()), "Only tasks with all of these labels");

export const listTasks = defineOperation({
  summary: "List tasks, by priority. Without a filter, the open ones",
  effect: "read",
  input: () =>
    z.strictObject({
      status: optional(listOf(z.enum(["open", ...TASK_STATUSES])), "Only tasks in these statuses"),
      all: optional(z.boolean(), "Include done, failed and cancelled tasks"),
      archived: optional(z.boolean(), "Only archived tasks"),
      labels: labelsField(),
      assignee: optional(name(), "Only tasks assigned to this name, `me` or `open`"),
      holder: optional(name(), "Only tasks held by this name, or `me`"),
      parent: optional(name(), "Only subtasks of this task"),
      space: spaceField(),
      ...pagingFields(),
    }),
  async handler(context, given): Promise<Page<TaskSummary>> {
    const paging = resumePaging(context, listTasks, given);
    const { input } = paging;
    const parent = input.parent === undefined ? undefined : await loadTask(context, input.parent);
    // A task's subtasks are listed from every space.
    const scope = parent && input.space === undefined ? visibleTasks(context) : await tasksIn(context, input.space);
    let tasks = withLabels(context, scope, input.labels).where("archived_at", input.archived ? "is not" : "is", null);
    tasks = withStatus(context, tasks, input.status ?? (input.all || input.archived ? [] : ["open"]));
    tasks = await withAssignee(context, tasks, input.assignee);
    if (input.holder !== undefined) {
      const held = context.db
        .selectFrom("claims")
        .select("task_id")
        .where("name", "=", input.holder === "me" ? context.caller.name : input.holder)
        .where("ended_at", "is", null)
        .where("renewed_at", ">", leaseCutoff(context));
      tasks = tasks.where("id", "in", held);
    }
    if (parent) tasks = tasks.where("parent_id", "=", parent.id);
    if (input.status?.includes("review") && !input.status.includes("done")) await tellOfUnreviewed(context, scope);
    const { space, limit: _, cursor: __, ...filters } = input;
    const isUnfiltered = Object.values(filters).every((filter) => filter === undefined);
    return pageOf(context, tasks, paging, "vouch list", isUnfiltered ? await countOpen(context, space) : undefined);
  },
});

/** Tells of done tasks whose verdict is `needs-review`, since whoever lists the status `review` wants those too. */
async function tellOfUnreviewed(context: Context, scope: Tasks): Promise<void> {
  const done = scope.where("status", "=", "done").where("archived_at", "is", null);
  const count = await countOf(done.where("verdict", "=", "needs-review"));
  if (count === 0) return;
  const message = `Not listed: ${plural(count, "done task")} with the verdict needs-review.`;
  context.tell("NEEDS_REVIEW", message, "vouch list --status done");
}

export const readyTasks = defineOperation({
  summary: "List the tasks that you could start now, by priority, and parents after their subtasks",
  effect: "read",
  input: () => z.strictObject({ labels: labelsField(), space: spaceField(), ...pagingFields() }),
  async handler(context, given): Promise<Page<TaskSummary>> {
    const paging = resumePaging(context, readyTasks, given);
    const ready = await selectReady(context, paging.input);
    const total = paging.input.labels ? await countOf(ready) : await countReady(context, ready, paging.input.space);
    const { after, fetch } = paging;
    const isPastLeaves = (after?.[2] ?? 0) > 0;
    const rows = isPastLeaves ? [] : await rowsOf(context, firstLeaves(context, ready, fetch, after));
    const positions: ReadyPosition[] = rows.map((row) => [row.priority, row.id, 0]);
    if (rows.length < Math.min(fetch, total)) {
      const parents = await firstParents(context, ready, fetch - rows.length, after);
      const found = await rowsOf(context, [0, ...parents.map(([, id]) => id)]);
      rows.push(...parents.flatMap(([, id]) => found.filter((row) => row.id === id)));
      positions.push(...parents);
    }
    const items = await summarize(context, await withClaims(context, rows));
    return fitPage(paging, { items, positions, total, command: "vouch ready" });
  },
});

/**
 * Ready tasks that the caller is capable of, and that are not assigned to another. A stored `doing` means here that the
 * assignee's claim lapsed.
 */
export async function selectReady(
  context: Context,
  { labels, space }: { labels?: string[] | undefined; space?: string | undefined },
): Promise<Tasks> {
  const workable = await workableDefinitions(context);
  return withLabels(context, await tasksIn(context, space), labels)
    .where((task) => isReady(context, task))
    .where((task) => task.or([task("definition", "is", null), task("definition", "in", ["", ...workable])]))
    .where((task) =>
      task.or([
        task("assignee", "is", null),
        task("assignee", "=", context.caller.name),
        task("status", "=", sql.lit("doing")),
      ]),
    );
}

/** Most ready tasks are free for anyone, and an index holds just those. Only the other rows have to be read. */
async function countReady(context: Context, ready: Tasks, named: string | undefined): Promise<number> {
  const space = await spaceOf(context, named);
  const free = sql`select count(*) from tasks where space = ${space}
    and status = 'todo' and waiting = 0 and assignee is null and audience is null and level = 0 and definition is null`;
  const others = sql`select id from tasks where assignee = ${context.caller.name} and status = 'todo'
    union all select id from tasks where space = ${space} and status = 'doing'
    union all select id from tasks where definition is not null and status = 'todo'
    union all select id from tasks where audience is not null or level > 0`;
  const counted = ready.where(sql<boolean>`id in (${others})`).select(sql<number>`count(*) + (${free})`.as("total"));
  return (await counted.executeTakeFirstOrThrow()).total;
}

/**
 * Counts a range of an index and subtracts the hidden tasks, which is much quicker than testing each row. No open task
 * is archived.
 */
async function countOpen(context: Context, named: string | undefined): Promise<number> {
  const space = await spaceOf(context, named);
  const open = context.db.selectFrom("tasks").where("space", "=", space).where("status", "in", OPEN_STATUSES);
  return (await countOf(open)) - (await countOf(open.where(sql<boolean>`id in (${hiddenTasks(context)})`)));
}

export async function tasksIn(context: Context, space: string | undefined): Promise<Tasks> {
  return visibleTasks(context).where("space", "=", await spaceOf(context, space));
}

export function withStatus(context: Context, tasks: Tasks, statuses: readonly (TaskStatus | "open")[]): Tasks {
  if (statuses.length === 0) return tasks;
  return tasks.where((task) =>
    task.or(
      statuses.map((status) =>
        status === "open" ? task("status", "in", OPEN_STATUSES) : hasStatus(context, task, status),
      ),
    ),
  );
}

async function withAssignee(context: Context, tasks: Tasks, who: string | undefined): Promise<Tasks> {
  if (who === undefined) return tasks;
  const assignee = await assigneeOf(context, who);
  return assignee ? tasks.where("assignee", "=", assignee.name) : tasks.where("assignee", "is", null);
}

export function withLabels({ db }: Context, tasks: Tasks, labels: readonly string[] = []): Tasks {
  return labels.reduce(
    (query, label) => query.where("id", "in", db.selectFrom("labels").select("task_id").where("label", "=", label)),
    tasks,
  );
}

export async function pageOf(
  context: Context,
  tasks: Tasks,
  paging: Paging<object>,
  command: string,
  counted?: number,
): Promise<Page<TaskSummary>> {
  const total = counted ?? (await countOf(tasks));
  const [priority = -1, id = 0] = paging.after ?? [];
  // The ids are chosen from the index alone; only the page's own rows are then read.
  const page = tasks
    .select("id")
    .where((task) => task(task.refTuple("priority", "id"), ">", task.tuple(priority, id)))
    .orderBy("priority")
    .orderBy("id")
    .limit(sql.lit(paging.fetch));
  const rows = await rowsOf(context, page);
  const items = await summarize(context, await withClaims(context, rows));
  return fitPage(paging, { items, positions: rows.map((row) => [row.priority, row.id]), total, command });
}

const rowsOf = (context: Context, ids: number[] | SelectQueryBuilder<Tables, "tasks", { id: number }>) =>
  visibleTasks(context).selectAll().where("id", "in", ids).orderBy("priority").orderBy("id").execute();
