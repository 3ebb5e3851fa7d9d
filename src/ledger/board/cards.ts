import { isoTime } from "../../core/duration.ts";
import { isHandedOff } from "../../core/task.ts";
import type { Requirement } from "../../core/verdict.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context.ts";
import { isRegressed, type Task, withClaims } from "../tasks/task.ts";
import { summarize, type TaskSummary } from "../tasks/view.ts";

/** A task as the board shows it among others. */
export interface Card extends TaskSummary {
  space: string;
  /** Its holder; else, once it is handed off, who did that; else its assignee. */
  owner: string | null;
  /** Why it is blocked, failed or cancelled. */
  reason: string | null;
  regressed: boolean;
  /** The first requirement that its holder's last report, or a recheck, found failed or stale. */
  snag: Pick<Requirement, "name" | "state"> | null;
  updated_at: string;
}

function snagOf({ status, report, rechecks }: Task): Card["snag"] {
  const known = (isHandedOff(status) ? rechecks?.map(({ requirement }) => requirement) : report?.requirements) ?? [];
  const found = known.find(({ state }) => state === "failed") ?? known.find(({ state }) => state === "stale");
  return found ? { name: found.name, state: found.state } : null;
}

/** Those of these tasks that the caller may read, in the order given. */
export async function tasksWithIds(context: Context, ids: readonly number[]): Promise<Task[]> {
  if (ids.length === 0) return [];
  const rows = await visibleTasks(context).selectAll().where("id", "in", ids).execute();
  const byId = new Map((await withClaims(context, rows)).map((task) => [task.id, task]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export async function cardsOf(context: Context, tasks: readonly Task[]): Promise<Card[]> {
  const summaries = await summarize(context, tasks);
  return tasks.map((task, index) => {
    const summary = summaries[index] as TaskSummary;
    return {
      ...summary,
      space: task.space,
      owner: summary.holder ?? (isHandedOff(task.status) ? task.finished_by : null) ?? task.assignee,
      reason: task.reason,
      regressed: isRegressed(task),
      snag: snagOf(task),
      updated_at: isoTime(task.updated_at),
    };
  });
}
