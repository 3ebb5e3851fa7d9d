import { type Expression, type ExpressionBuilder, type SqlBool, sql } from "kysely";
import { VouchError } from "../../core/errors/errors.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { TaskStatus, Wait } from "../../core/task/task.ts";
import type { Tables } from "../../store/schema.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { leaseCutoff, loadTask, type Task } from "./tasks.ts";

// Only `done` finishes a dependency. A task that waits for a failed or cancelled one needs someone's decision.

type TaskExpression = ExpressionBuilder<Tables, "tasks">;

export interface Prerequisite {
  task_id: number;
  after_id: number;
  status: TaskStatus;
}

export async function prerequisitesOf(context: Context, ids: readonly number[]): Promise<Prerequisite[]> {
  if (ids.length === 0) return [];
  return visibleTasks(context)
    .innerJoin("dependencies", "dependencies.after_id", "tasks.id")
    .select(["task_id", "after_id", "status"])
    .where("task_id", "in", ids)
    .orderBy("after_id")
    .execute();
}

export function unfinished(prerequisites: readonly Prerequisite[]): string[] {
  return prerequisites.filter(({ status }) => status !== "done").map(({ after_id }) => taskRef(after_id));
}

/** `prerequisites` are those that the reader may see, while `waiting` counts all that are unfinished. */
export function waitOf({ waiting }: Task, prerequisites: readonly Prerequisite[]): Wait {
  const waits_on = unfinished(prerequisites);
  return { waits_on, waits_on_hidden: waiting > waits_on.length };
}

export function dependentsOf(context: Context, task: Task) {
  return visibleTasks(context)
    .where("id", "in", context.db.selectFrom("dependencies").select("task_id").where("after_id", "=", task.id))
    .orderBy("id");
}

function isHeld(context: Context, task: TaskExpression) {
  return task.exists(
    task
      .selectFrom("claims")
      .select("claims.id")
      .whereRef("claims.task_id", "=", "tasks.id")
      .where("ended_at", "is", null)
      .where("renewed_at", ">", leaseCutoff(context)),
  );
}

/** Matches the tasks whose status is `status` once lapsed claims are taken into account. */
export function hasStatus(context: Context, task: TaskExpression, status: TaskStatus) {
  const doing = task("status", "=", "doing");
  if (status === "doing") return task.and([doing, isHeld(context, task)]);
  if (status === "todo")
    return task.or([task("status", "=", "todo"), task.and([doing, task.not(isHeld(context, task))])]);
  return task("status", "=", status);
}

export function isReady(context: Context, task: TaskExpression) {
  // These are literals, since SQLite plans a statement anew on each run if a parameter could select a partial index.
  const isStartable = task.and([task("status", "in", ["todo", "doing"]), task("waiting", "=", sql.lit(0))]);
  return task.and([isStartable, task.or([task("status", "=", sql.lit("todo")), task.not(isHeld(context, task))])]);
}

/** Counts anew what these tasks wait for. Call it whenever a dependency is added, dropped, done or reopened. */
async function recount({ db }: Context, which: (task: TaskExpression) => Expression<SqlBool>): Promise<void> {
  const unfinishedCount = (task: TaskExpression) =>
    task
      .selectFrom("dependencies")
      .innerJoin("tasks as prerequisite", "prerequisite.id", "dependencies.after_id")
      .select((row) => row.fn.countAll<number>().as("count"))
      .whereRef("dependencies.task_id", "=", "tasks.id")
      .where("prerequisite.status", "!=", "done");
  await db
    .updateTable("tasks")
    .set((task) => ({ waiting: unfinishedCount(task) }))
    .where(which)
    .execute();
}

export function recountDependents(context: Context, { id }: Task): Promise<void> {
  return recount(context, (task) =>
    task("id", "in", context.db.selectFrom("dependencies").select("task_id").where("after_id", "=", id)),
  );
}

/** Recounts the tasks that were added together, from this id on. */
export function recountFrom(context: Context, first: number): Promise<void> {
  return recount(context, (task) =>
    task("id", "in", context.db.selectFrom("dependencies").select("task_id").where("task_id", ">=", first)),
  );
}

export async function dropDependency(context: Context, id: number, afterId: number): Promise<void> {
  await context.db.deleteFrom("dependencies").where("task_id", "=", id).where("after_id", "=", afterId).execute();
  await recount(context, (task) => task("id", "=", id));
}

export async function addDependency(context: Context, id: number, after: Task): Promise<void> {
  const path = await pathBetween(context, after.id, id);
  if (path) {
    const cycle = [id, ...path].map(taskRef).join(" → ");
    const hint = "Remove one of these links first, with: vouch edit ID --drop-after ID";
    throw new VouchError("dependency_cycle", `That would make a cycle: ${cycle}.`, hint);
  }
  await context.db
    .insertInto("dependencies")
    .values({ task_id: id, after_id: after.id })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await recount(context, (task) => task("id", "=", id));
}

/** The shortest chain of dependencies from `from` to `to`. It is sought backwards, since a new task has no dependents. */
async function pathBetween({ db }: Context, from: number, to: number): Promise<number[] | undefined> {
  const towards = new Map<number, number | null>([[to, null]]);
  const queue = [to];
  while (queue.length > 0 && !towards.has(from)) {
    const edges = await db
      .selectFrom("dependencies")
      .selectAll()
      .where("after_id", "in", queue.splice(0, 1000))
      .orderBy("task_id")
      .execute();
    for (const { task_id, after_id } of edges) {
      if (towards.has(task_id)) continue;
      towards.set(task_id, after_id);
      queue.push(task_id);
    }
  }
  if (!towards.has(from)) return undefined;
  const path: number[] = [];
  for (let id: number | null | undefined = from; id != null; id = towards.get(id)) path.push(id);
  return path;
}

/** The id of the task that `parentRef` names. It refuses the task itself and its subtasks. */
export async function requireParent(context: Context, task: Task, parentRef: string): Promise<number> {
  const parent = await loadTask(context, parentRef);
  const chain = [task.ref];
  for (
    let above: Task | null = parent;
    above;
    above = above.parent_id === null ? null : await loadTask(context, above.parent_id)
  ) {
    chain.push(above.ref);
    if (above.id === task.id) {
      const hint = "Detach one of them first, with: vouch edit ID --parent none";
      throw new VouchError("dependency_cycle", `That would make a task its own parent: ${chain.join(" → ")}.`, hint);
    }
  }
  return parent.id;
}
