import { type RawBuilder, sql } from "kysely";
import { VouchError } from "../../core/errors/errors.ts";
import { DAY } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import { OPEN_STATUSES, TASK_STATUSES, type TaskStatus } from "../../core/task/task.ts";
import { compareText } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import type { Page, Paging } from "../context/paging.ts";
import { spaceOf } from "../membership/membership.ts";
import { peopleIn, type SessionView } from "../membership/presence.ts";
import { assigneeOf } from "../notifications/mentions.ts";
import { ownerOfRow, statusOfRow } from "../tasks/owner.ts";
import { pageOf, type Tasks, tasksIn, withStatus } from "./list.ts";
import type { TaskSummary } from "./task-view.ts";

/** Counts all of a space's tasks, whatever the board is narrowed to. */
export interface BoardSummary {
  total: number;
  counts: Record<TaskStatus, number>;
  open: number;
  doing: number;
  blocked: number;
  done_24h: number;
  cancelled_24h: number;
  open_by_owner: Record<string, number>;
  unassigned: number;
  /** The unfinished tasks that hold up the most open ones, each with how many. */
  waits_on: Record<string, number>;
}

export interface Board extends Page<TaskSummary> {
  space: string;
  summary: BoardSummary;
  people: SessionView[];
}

export interface BoardInput {
  space?: string | undefined;
  status?: TaskStatus | "open" | (TaskStatus | "open")[] | undefined;
  assignee?: string | undefined;
}

const DEFAULT_TASKS = 100;
const BOTTLENECKS = 20;

export async function countsBy<Key>({ db }: Context, tasks: Tasks, key: RawBuilder<Key>): Promise<Map<Key, number>> {
  const keyed = db.selectFrom(tasks.select(key.as("key")).as("keyed"));
  const rows = await keyed
    .select(["key", sql<number>`count(*)`.as("count")])
    .groupBy("key")
    .execute();
  return new Map(rows.map(({ key, count }) => [key as Key, count]));
}

export async function summaryOf(context: Context, space: string, now: number): Promise<BoardSummary> {
  const tasks = await tasksIn(context, space);
  const open = tasks.where("status", "in", OPEN_STATUSES);
  const byStatus = await countsBy(context, tasks, statusOfRow(context));
  const recent = await countsBy(
    context,
    tasks.where("status", "in", ["done", "cancelled"]).where("finished_at", ">", now - DAY),
    sql`status`,
  );
  const byOwner = await countsBy(context, open, ownerOfRow(context));
  const bottlenecks = await context.db
    .selectFrom("dependencies")
    .innerJoin("tasks as prerequisite", "prerequisite.id", "after_id")
    .select(["after_id", sql<number>`count(*)`.as("count")])
    .where("task_id", "in", open.select("id").where("waiting", ">", 0))
    .where("prerequisite.status", "!=", "done")
    .groupBy("after_id")
    .orderBy("count", "desc")
    .orderBy("after_id")
    .limit(BOTTLENECKS)
    .execute();

  const counts = Object.fromEntries(
    TASK_STATUSES.map((status) => [status, byStatus.get(status) ?? 0]),
  ) as BoardSummary["counts"];
  const sum = (statuses: readonly TaskStatus[]) => statuses.reduce((total, status) => total + counts[status], 0);
  const owners = [...byOwner]
    .filter((pair): pair is [string, number] => pair[0] !== null)
    .sort(([a], [b]) => compareText(a, b));
  return {
    total: sum(TASK_STATUSES),
    counts,
    open: sum(OPEN_STATUSES),
    doing: counts.doing,
    blocked: counts.blocked,
    done_24h: recent.get("done") ?? 0,
    cancelled_24h: recent.get("cancelled") ?? 0,
    open_by_owner: Object.fromEntries(owners),
    unassigned: byOwner.get(null) ?? 0,
    waits_on: Object.fromEntries(bottlenecks.map(({ after_id, count }) => [taskRef(after_id), count])),
  };
}

/** Narrows to one owner's tasks as the summary counts them. Whoever starts an unassigned task is its owner. */
async function withOwner(context: Context, tasks: Tasks, who: string | undefined): Promise<Tasks> {
  if (who === undefined) return tasks;
  const owner = await assigneeOf(context, who);
  return owner ? tasks.where(ownerOfRow(context), "=", owner.name) : tasks.where(ownerOfRow(context), "is", null);
}

/** Every open task and those finished in the last day, unless statuses are named. */
export async function boardOf(context: Context, paging: Paging<BoardInput>): Promise<Board> {
  const { input, limit, now } = paging;
  if (limit !== undefined && limit > LIMITS.boardTasks)
    throw new VouchError(
      "invalid_input",
      `A board shows 1 to ${LIMITS.boardTasks} tasks at a time.`,
      "For more, use: vouch list --limit 100",
    );
  const space = await spaceOf(context, input.space);
  const tasks = (await withOwner(context, await tasksIn(context, space), input.assignee)).where(
    "archived_at",
    "is",
    null,
  );
  const shown =
    input.status === undefined
      ? tasks.where((task) => task.or([task("status", "in", OPEN_STATUSES), task("finished_at", ">", now - DAY)]))
      : withStatus(context, tasks, [input.status].flat());
  const line = ({ id, title, labels, holder, assignee, waits_on }: TaskSummary) =>
    `${id}  P2  cancelled  ${title.slice(0, 100)}  ${holder ?? assignee ?? ""}  ${labels}  ${waits_on.slice(0, 3)}    `;
  return {
    space,
    summary: await summaryOf(context, space, now),
    people: await peopleIn(context, space),
    ...(await pageOf(context, shown, { ...paging, fetch: (limit ?? DEFAULT_TASKS) + 1, line }, "vouch board")),
  };
}
