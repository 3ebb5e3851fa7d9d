import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { ownClaims } from "../tasks/claims.ts";
import { withClaims } from "../tasks/tasks.ts";
import { summarize, type TaskSummary } from "./task-view.ts";

const SHOWN = 5;

/** What a new session needs first: the tasks that the caller holds, then the most urgent that they are assigned. */
export async function ownTasks(context: Context, spaces: readonly string[]): Promise<TaskSummary[]> {
  const claimed = (await ownClaims(context)).map(({ claim }) => claim.task_id);
  const first = visibleTasks(context)
    .selectAll()
    .where("space", "in", spaces)
    .orderBy("priority")
    .orderBy("id")
    .limit(SHOWN);
  const held = claimed.length === 0 ? [] : await first.where("id", "in", claimed).execute();
  const assigned = await first.where("assignee", "=", context.caller.name).where("status", "=", "todo").execute();
  return summarize(context, await withClaims(context, [...held, ...assigned].slice(0, SHOWN)));
}
