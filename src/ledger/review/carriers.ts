// Brings the stored verdicts of other tasks up to date, when an approval of lines that they carry comes or goes.

import { LIMITS } from "../../core/input/limits.ts";
import { visibleTasks } from "../access/visibility.ts";
import { isWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { judge } from "../proof/judge.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { withClaims } from "../tasks/tasks.ts";
import { finishTask } from "../workflow/handoff.ts";

/** Returns the tasks that an approval has settled. One that waited in review for nothing else is now done. */
export const settleCarriers = (context: Context, except?: number): Promise<string[]> =>
  judgeAgain(context, visibleTasks(context).where("verdict", "=", "needs-review"), except);

/** A task that a withdrawn approval had settled was saved no sooner than that approval was given. */
export const unsettleCarriers = (context: Context, since: number): Promise<string[]> =>
  judgeAgain(context, visibleTasks(context).where("verdict", "=", "verified").where("updated_at", ">=", since));

/** For a task whose handoff a model has just reviewed. */
export const judgeTaskAgain = (context: Context, id: number): Promise<string[]> =>
  judgeAgain(context, visibleTasks(context).where("id", "=", id));

async function judgeAgain(context: Context, tasks: ReturnType<typeof visibleTasks>, except = 0): Promise<string[]> {
  const latest = tasks.selectAll().where("id", "!=", except).orderBy("id", "desc").limit(LIMITS.carriers);
  const changed: string[] = [];
  for (const task of await withClaims(context, (await latest.execute()).reverse())) {
    const { verdict, requirements, judged } = await judge(context, task, undefined);
    if (verdict === task.verdict || judged.from === "ledger" || !isWritable(context, task.space)) continue;
    const event = await recordEvent(context, task.id, { type: "judged", verdict });
    const isFinished = task.status === "review" && verdict === "verified" && task.terms?.autonomy !== "supervised";
    if (isFinished) await finishTask(context, task, requirements, false, event);
    else await saveTask(context, task, { verdict });
    changed.push(task.ref);
  }
  return changed;
}
