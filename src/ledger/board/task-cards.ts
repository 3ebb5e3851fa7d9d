import { isoTime } from "../../core/input/duration.ts";
import { isHandedOff } from "../../core/task/task.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { judge } from "../proof/judge.ts";
import { hasCautions, isLanded, isWaived } from "../queue/conditions.ts";
import { workKindsOf } from "../requirements/index.ts";
import { summarize, type TaskSummary } from "../task-views/task-view.ts";
import { ownerOfRow } from "../tasks/owner.ts";
import { isRegressed, type Task, withClaims } from "../tasks/tasks.ts";

/** A task as the board shows it among others. */
export interface Card extends TaskSummary {
  space: string;
  /** The task's holder; or else who handed it off here; or else its assignee. */
  owner: string | null;
  /** Why it is blocked, failed or cancelled. */
  reason: string | null;
  regressed: boolean;
  /** Whether a person waived the proof of its handoff. */
  waived: boolean;
  has_cautions: boolean;
  landed: boolean;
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

/** These come from the conditions that the filters use, so that a card shows why it was found. */
async function filteredFactsOf(context: Context, tasks: readonly Task[]) {
  const ids = tasks.map(({ id }) => id);
  const rows = await context.db
    .selectFrom("tasks")
    .select(["id", ownerOfRow(context).as("owner")])
    .select([isWaived.as("waived"), hasCautions.as("has_cautions"), isLanded.as("landed")])
    .where("id", "in", [0, ...ids])
    .execute();
  return new Map(rows.map((row) => [row.id, row]));
}

export async function cardsOf(context: Context, tasks: readonly Task[]): Promise<Card[]> {
  const [summaries, filtered] = await Promise.all([summarize(context, tasks), filteredFactsOf(context, tasks)]);
  const cards = [];
  for (const [index, task] of tasks.entries()) {
    const summary = summaries[index] as TaskSummary;
    const facts = filtered.get(task.id);
    cards.push({
      ...summary,
      ...(await verdictAndFailure(context, task)),
      space: task.space,
      owner: facts?.owner ?? null,
      waived: Boolean(facts?.waived),
      has_cautions: Boolean(facts?.has_cautions),
      landed: Boolean(facts?.landed),
      reason: task.reason,
      regressed: isRegressed(task),
      updated_at: isoTime(task.updated_at),
    });
  }
  return cards;
}
