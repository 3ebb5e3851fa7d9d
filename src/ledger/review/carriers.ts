// Brings the stored verdicts of other tasks up to date, when an approval of lines that they carry comes or goes.

import { LIMITS } from "../../core/input/limits.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { withClaims } from "../tasks/tasks.ts";
import { judgeAgain } from "../workflow/judge-again.ts";

/** Returns the tasks that an approval has settled. One that waited in review for nothing else is now done. */
export const settleCarriers = (context: Context, except?: number): Promise<string[]> =>
  judgeAll(context, visibleTasks(context).where("verdict", "=", "needs-review"), except);

/** A task that a withdrawn approval had settled was saved no sooner than that approval was given. */
export const unsettleCarriers = (context: Context, since: number): Promise<string[]> =>
  judgeAll(context, visibleTasks(context).where("verdict", "=", "verified").where("updated_at", ">=", since));

async function judgeAll(context: Context, tasks: ReturnType<typeof visibleTasks>, except = 0): Promise<string[]> {
  const latest = tasks.selectAll().where("id", "!=", except).orderBy("id", "desc").limit(LIMITS.carriers);
  const changed: string[] = [];
  for (const task of await withClaims(context, (await latest.execute()).reverse()))
    if (await judgeAgain(context, task)) changed.push(task.ref);
  return changed;
}
