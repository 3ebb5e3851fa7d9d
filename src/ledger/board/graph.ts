import { sql } from "kysely";
import * as z from "zod/mini";
import { name, optional, positive, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { OPEN_STATUSES } from "../../core/task/task.ts";
import { unique } from "../../util/text/text.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { tasksIn } from "../task-views/list.ts";
import { loadTask } from "../tasks/tasks.ts";
import { type Card, cardsOf, tasksWithIds } from "./task-cards.ts";

export interface DependencyGraph {
  /** The edges are in each task's `after`, which may also name tasks that were left out. */
  tasks: Card[];
  /** The id of the task that it was asked around. */
  centre: string | null;
  /** False where there are more tasks than a graph holds. */
  complete: boolean;
}

interface Selection {
  ids: number[];
  complete: boolean;
}

/** This many links suffice for a dense graph of the largest size. */
const LINKS_SOUGHT = 20 * LIMITS.graphTasks;

/** Each step is a query, so a graph that is already full looks only this far for stuck tasks. */
const STEPS_SOUGHT = 12;

const [STUCK, OPEN, FINISHED] = [0, 1, 2];

/** Which tasks a full graph keeps first: those that hold others up until someone acts, and finished ones last. */
const rankOf = (table: string) => sql<number>`case when ${sql.ref(`${table}.status`)} = 'done' then ${sql.lit(FINISHED)}
  when ${sql.ref(`${table}.status`)} in ('blocked', 'failed', 'cancelled') then ${sql.lit(STUCK)} else ${sql.lit(OPEN)} end`;

/** Takes each group of tasks whole, until one does not fit. Finished tasks only fill the room that is left. */
function withinLimit(groups: number[][], finished: number[], isAll: boolean): Selection {
  const ids = new Set<number>();
  for (const group of groups) {
    const added = group.filter((id) => !ids.has(id));
    if (ids.size + added.length > LIMITS.graphTasks) return { ids: [...ids], complete: false };
    for (const id of added) ids.add(id);
  }
  const all = unique([...ids, ...finished]);
  return { ids: all.slice(0, LIMITS.graphTasks), complete: isAll && all.length <= LIMITS.graphTasks };
}

/** The open tasks that have dependencies, each with those: first where either is stuck, and then the most urgent. */
async function openChains(context: Context, space: string | undefined): Promise<Selection> {
  const open = (await tasksIn(context, space)).where("tasks.status", "in", OPEN_STATUSES);
  const [own, other] = [rankOf("tasks"), rankOf("earlier")];
  const visible = visibleTasks(context).select(["id", "status"]).as("earlier");
  const linked = open.innerJoin("dependencies", "dependencies.task_id", "tasks.id");
  const urgentFirst = linked.orderBy("priority").orderBy("task_id").limit(LINKS_SOUGHT);
  const links = urgentFirst
    .innerJoin(visible, "earlier.id", "after_id")
    .select(["task_id", "after_id"])
    .orderBy("after_id");
  const [behindStuck, blocked, waits, all, finished] = await Promise.all([
    links.where(other, "=", STUCK).execute(),
    urgentFirst.select(["task_id", "priority"]).distinct().where(own, "=", STUCK).execute(),
    links.where(other, "=", OPEN).execute(),
    // These include the tasks that wait only on finished or hidden ones.
    urgentFirst.select(["task_id", "priority"]).distinct().execute(),
    links.where(other, "=", FINISHED).execute(),
  ]);
  const pairs = (rows: typeof waits) => rows.map(({ task_id, after_id }) => [after_id, task_id]);
  const alone = (rows: typeof all) => rows.map(({ task_id }) => [task_id]);
  return withinLimit(
    [...pairs(behindStuck), ...alone(blocked), ...pairs(waits), ...alone(all)],
    finished.map(({ after_id }) => after_id),
    [behindStuck, waits, finished].every(({ length }) => length < LINKS_SOUGHT),
  );
}

/** A task with what it waits for and what waits for it: first the stuck ones with the way to them, then the nearest. */
async function chainsThrough(context: Context, id: number, depth: number): Promise<Selection> {
  const found = new Map([[id, { rank: STUCK, way: [id] }]]);
  const walks = [
    { from: "task_id", to: "after_id", frontier: [id] },
    { from: "after_id", to: "task_id", frontier: [id] },
  ] satisfies { from: "task_id" | "after_id"; to: "task_id" | "after_id"; frontier: number[] }[];
  const mostAt = (step: number) => (step < STEPS_SOUGHT ? LINKS_SOUGHT : LIMITS.graphTasks);
  for (let step = 0; step < depth && found.size <= mostAt(step); step++) {
    for (const walk of walks.filter(({ frontier }) => frontier.length > 0)) {
      const next = await visibleTasks(context)
        .innerJoin("dependencies", walk.to, "tasks.id")
        .select(["id", rankOf("tasks").as("rank"), sql<number>`min(${sql.ref(walk.from)})`.as("via")])
        .where(walk.from, "in", walk.frontier)
        .groupBy(["id", "status"])
        .orderBy("rank")
        .orderBy("id")
        .limit(LINKS_SOUGHT)
        .execute();
      const reached = next.filter((task) => !found.has(task.id));
      for (const { id, rank, via } of reached) found.set(id, { rank, way: [...(found.get(via)?.way ?? []), id] });
      walk.frontier = reached.map((task) => task.id);
    }
  }
  const waysTo = (rank: number) => [...found.values()].filter((task) => task.rank === rank).map(({ way }) => way);
  return withinLimit([...waysTo(STUCK), ...waysTo(OPEN)], waysTo(FINISHED).flat(), true);
}

export const dependencyGraph = defineOperation({
  summary: "List the open tasks that come after others, with those others; or the chains that pass through one task",
  effect: "read",
  input: () =>
    z.strictObject({
      around: optional(name(), "Only this task, what it waits for and what waits for it"),
      depth: optional(positive(LIMITS.graphTasks), "With `around`: how many steps to go each way"),
      space: spaceField(),
    }),
  async handler(context, { around, depth = LIMITS.graphTasks, space }): Promise<DependencyGraph> {
    const centre = around === undefined ? null : await loadTask(context, around);
    const { ids, complete } = centre
      ? await chainsThrough(context, centre.id, depth)
      : await openChains(context, space);
    return { tasks: await cardsOf(context, await tasksWithIds(context, ids)), centre: centre?.ref ?? null, complete };
  },
});
