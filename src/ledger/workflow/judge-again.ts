import { isWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { judge } from "../proof/judge.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import type { Task } from "../tasks/tasks.ts";
import { finishTask } from "./handoff.ts";

/**
 * Brings a task's stored verdict up to date, and returns the task if that moved. One that waited in review for nothing
 * else is now done.
 */
export async function judgeAgain(context: Context, task: Task): Promise<Task | undefined> {
  const { verdict, requirements, judged } = await judge(context, task, undefined);
  if (verdict === task.verdict || judged.from === "ledger" || !isWritable(context, task.space)) return undefined;
  const event = await recordEvent(context, task.id, { type: "judged", verdict });
  const isFinished = task.status === "review" && verdict === "verified" && task.terms?.autonomy !== "supervised";
  return isFinished
    ? (await finishTask(context, task, requirements, false, event)).task
    : saveTask(context, task, { verdict });
}
