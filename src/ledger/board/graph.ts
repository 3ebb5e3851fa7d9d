import * as z from "zod/mini";
import { name, optional, positive, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { OPEN_STATUSES } from "../../core/task/task.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { tasksIn } from "../task-views/list.ts";
import { loadTask } from "../tasks/tasks.ts";
import { type Card, cardsOf, tasksWithIds } from "./task-cards.ts";

export interface DependencyGraph {
  /** The edges are in each task's `after`, which may also name tasks that were left out. */
  tasks: Card[];
  /** False where there are more tasks than a graph holds. */
  complete: boolean;
}

interface Selection {
  ids: number[];
  complete: boolean;
}

/** One task more than a graph holds is fetched, to learn whether the graph is complete. */
const SOUGHT = LIMITS.graphTasks + 1;

/** This many edges suffice for a dense graph of the largest size. */
const EDGES_SOUGHT = 20 * LIMITS.graphTasks;

/** The most urgent open tasks that have dependencies, each with those dependencies. */
async function openChains(context: Context, space: string | undefined): Promise<Selection> {
  const edges = await (await tasksIn(context, space))
    .innerJoin("dependencies", "dependencies.task_id", "tasks.id")
    .select(["task_id", "after_id"])
    .where("status", "in", OPEN_STATUSES)
    .where("after_id", "in", visibleTasks(context).select("id"))
    .orderBy("priority")
    .orderBy("task_id")
    .orderBy("after_id")
    .limit(EDGES_SOUGHT)
    .execute();
  const ids = new Set<number>();
  for (const { task_id, after_id } of edges) {
    const added = [task_id, after_id].filter((id) => !ids.has(id));
    if (ids.size + added.length > LIMITS.graphTasks) return { ids: [...ids], complete: false };
    for (const id of added) ids.add(id);
  }
  return { ids: [...ids], complete: edges.length < EDGES_SOUGHT };
}

/** A task with what it waits for and what waits for it, the nearest first. */
async function chainsThrough(context: Context, id: number, depth: number): Promise<Selection> {
  const found = new Set([id]);
  const walks = [
    { from: "task_id", to: "after_id", frontier: [id] },
    { from: "after_id", to: "task_id", frontier: [id] },
  ] satisfies { from: "task_id" | "after_id"; to: "task_id" | "after_id"; frontier: number[] }[];
  for (let step = 0; step < depth && found.size < SOUGHT; step++) {
    for (const walk of walks.filter(({ frontier }) => frontier.length > 0)) {
      const linked = context.db.selectFrom("dependencies").select(walk.to).where(walk.from, "in", walk.frontier);
      const next = await visibleTasks(context)
        .select("id")
        .where("id", "in", linked)
        .orderBy("id")
        .limit(SOUGHT)
        .execute();
      walk.frontier = next.map((task) => task.id).filter((other) => !found.has(other));
      for (const other of walk.frontier) found.add(other);
    }
  }
  return { ids: [...found].slice(0, LIMITS.graphTasks), complete: found.size < SOUGHT };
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
    const { ids, complete } =
      around === undefined
        ? await openChains(context, space)
        : await chainsThrough(context, (await loadTask(context, around)).id, depth);
    return { tasks: await cardsOf(context, await tasksWithIds(context, ids)), complete };
  },
});
