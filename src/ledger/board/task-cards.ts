import { isoTime } from "../../core/input/duration.ts";
import { isHandedOff } from "../../core/task/task.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { judge } from "../proof/judge.ts";
import { workKindsOf } from "../requirements/index.ts";
import { summarize, type TaskSummary } from "../task-views/task-view.ts";
import { isRegressed, type Task, withClaims } from "../tasks/tasks.ts";

/** A task as the board shows it among others. */
export interface Card extends TaskSummary {
  space: string;
  /** The task's holder; or else who handed it off; or else its assignee. */
  owner: string | null;
  /** Why it is blocked, failed or cancelled. */
  reason: string | null;
  regressed: boolean;
  /** The first requirement that is known to be failed or stale. */
  snag: Pick<Requirement, "name" | "state"> | null;
  updated_at: string;
}

/** A task's work is in the ledger, so it is judged anew here. Other requirements are taken from the last report. */
async function verdictAndFailure(context: Context, task: Task): Promise<Pick<Card, "verdict" | "snag">> {
  const isJudgedHere = task.holders.length > 0 && workKindsOf(task).length > 0;
  const judged = isJudgedHere ? await judge(context, task, undefined) : undefined;
  const stored = isHandedOff(task.status)
    ? task.rechecks?.map(({ requirement }) => requirement)
    : task.report?.requirements;
  const known = judged?.requirements ?? stored ?? [];
  const snag = known.find(({ state }) => state === "failed") ?? known.find(({ state }) => state === "stale");
  return { verdict: judged?.verdict ?? task.verdict, snag: snag ? { name: snag.name, state: snag.state } : null };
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
  const cards = [];
  for (const [index, task] of tasks.entries()) {
    const summary = summaries[index] as TaskSummary;
    cards.push({
      ...summary,
      ...(await verdictAndFailure(context, task)),
      space: task.space,
      owner: summary.holder ?? (isHandedOff(task.status) ? task.finished_by : null) ?? task.assignee,
      reason: task.reason,
      regressed: isRegressed(task),
      updated_at: isoTime(task.updated_at),
    });
  }
  return cards;
}
