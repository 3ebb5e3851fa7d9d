// A task's passage in the plan that it was imported from, and whether that still says the same.

import type { Citation, Passage } from "../../core/plan/passage.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { isBriefWithheld } from "../tasks/policies.ts";
import type { Task } from "../tasks/tasks.ts";

/** A plan's number begins the key of each of its tasks. */
export const planNumberIn = (key: string): number => Number.parseInt(key, 10);

export const planOrigins = (context: Context) =>
  visibleTasks(context).innerJoin("origins", "origins.task_id", "tasks.id").where("source", "=", "plan");

/** Null unless the task came from a plan. Most did not, so the comparison loads on use. */
export async function citationOf(context: Context, task: Task): Promise<Citation | null> {
  const origins = context.db.selectFrom("origins").select(["key", "passage"]);
  const origin = await origins.where("task_id", "=", task.id).executeTakeFirst();
  if (!origin?.passage || (await isBriefWithheld(context, task))) return null;
  const { compareWithPlan } = await import("./compare-plan.ts");
  const passage: Passage = JSON.parse(origin.passage);
  const siblings = planOrigins(context)
    .select(["key", "passage"])
    .where("key", "like", `${planNumberIn(origin.key)} %`);
  const others = async () => (await siblings.execute()).map((row): Passage => JSON.parse(row.passage ?? ""));
  return compareWithPlan(context, task, passage, others);
}

/** Tells whoever starts a task or hands it off that its plan now asks for something else. */
export async function warnOfChangedPlan(context: Context, task: Task): Promise<void> {
  const citation = await citationOf(context, task);
  if (!citation?.change || citation.change === "updated") return;
  const { planChangeText } = await import("../../core/plan/passage.ts");
  context.tell("SOURCE_CHANGED", `${task.ref}: ${planChangeText(citation)}`, `vouch show ${task.ref}`);
}
