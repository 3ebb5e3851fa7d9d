import type { SelectQueryBuilder } from "kysely";
import * as z from "zod/mini";
import { listOf, name, optional } from "../../core/fields.ts";
import { OPEN_STATUSES, TASK_STATUSES } from "../../core/task.ts";
import type { Tables } from "../../store/schema.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context.ts";
import { fitPage, type Page, type Paging, pagingFields, resumePaging } from "../paging.ts";
import { hasStatus, isReady } from "./dependencies.ts";
import { assigneeOf } from "./fields.ts";
import { leaseCutoff, loadTask, withClaims } from "./task.ts";
import { summarize, type TaskSummary } from "./view.ts";

type Tasks = SelectQueryBuilder<Tables, "tasks", object>;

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
      ...pagingFields(),
    }),
  async handler(context, given): Promise<Page<TaskSummary>> {
    const paging = resumePaging(listTasks, given);
    const { input } = paging;
    let tasks = withLabels(context, visibleTasks(context), input.labels).where(
      "archived_at",
      input.archived ? "is not" : "is",
      null,
    );
    const statuses = input.status ?? (input.all || input.archived ? [] : ["open" as const]);
    if (statuses.length > 0) {
      tasks = tasks.where((task) =>
        task.or(
          statuses.map((status) =>
            status === "open" ? task("status", "in", OPEN_STATUSES) : hasStatus(context, task, status),
          ),
        ),
      );
    }
    if (input.assignee !== undefined) {
      const assignee = assigneeOf(context, input.assignee);
      tasks = tasks.where("assignee", assignee === null ? "is" : "=", assignee);
    }
    if (input.holder !== undefined) {
      const held = context.db
        .selectFrom("claims")
        .select("task_id")
        .where("name", "=", input.holder === "me" ? context.caller.name : input.holder)
        .where("ended_at", "is", null)
        .where("renewed_at", ">", leaseCutoff(context));
      tasks = tasks.where("id", "in", held);
    }
    if (input.parent !== undefined) tasks = tasks.where("parent_id", "=", (await loadTask(context, input.parent)).id);
    return pageOf(context, tasks, paging, "vouch list");
  },
});

export const readyTasks = defineOperation({
  summary: "List the tasks that you could start now, by priority",
  effect: "read",
  input: () => z.strictObject({ labels: labelsField(), ...pagingFields() }),
  async handler(context, given): Promise<Page<TaskSummary>> {
    const paging = resumePaging(readyTasks, given);
    return pageOf(context, selectReady(context, paging.input), paging, "vouch ready");
  },
});

/** Ready tasks that are not promised to another. A stored `doing` means here that the assignee's claim lapsed. */
export function selectReady(context: Context, { labels }: { labels?: string[] | undefined }): Tasks {
  return withLabels(context, visibleTasks(context), labels)
    .where((task) => isReady(context, task))
    .where((task) =>
      task.or([task("assignee", "is", null), task("assignee", "=", context.caller.name), task("status", "=", "doing")]),
    );
}

function withLabels({ db }: Context, tasks: Tasks, labels: readonly string[] = []): Tasks {
  return labels.reduce(
    (query, label) => query.where("id", "in", db.selectFrom("labels").select("task_id").where("label", "=", label)),
    tasks,
  );
}

async function pageOf(
  context: Context,
  tasks: Tasks,
  paging: Paging<object>,
  command: string,
): Promise<Page<TaskSummary>> {
  const { total } = await tasks.select((task) => task.fn.countAll<number>().as("total")).executeTakeFirstOrThrow();
  const [priority = -1, id = 0] = paging.after ?? [];
  // The ids are chosen from the index alone; only the page's own rows are then read.
  const page = tasks
    .select("id")
    .where((task) => task(task.refTuple("priority", "id"), ">", task.tuple(priority, id)))
    .orderBy("priority")
    .orderBy("id")
    .limit(paging.fetch);
  const rows = await visibleTasks(context)
    .selectAll()
    .where("id", "in", page)
    .orderBy("priority")
    .orderBy("id")
    .execute();
  const items = await summarize(context, await withClaims(context, rows));
  return fitPage(paging, { items, positions: rows.map((row) => [row.priority, row.id]), total, command });
}
