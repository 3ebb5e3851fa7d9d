import { type SqlBool, sql } from "kysely";
import type { NoticeCode } from "../../core/errors/notices.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { isOwner } from "../access/permissions.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { whyNotAdmitted } from "../definitions/triage.ts";
import { stillOpen } from "../notifications/items.ts";
import { judge } from "../proof/judge.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import type { Task } from "../tasks/tasks.ts";
import { type Card, cardsOf, tasksWithIds } from "./task-cards.ts";

// Finds the tasks that need a person. It goes by their state and not by the inbox alone, since a task needs someone
// until it is settled, even after its inbox item has been closed.

export interface TaskNeed {
  task: Card;
  /** What its handoff says, or why it is blocked or in triage. */
  text: string | null;
  /** Empty unless the task has been handed off. */
  requirements: Requirement[];
}

export interface Counted<Item> {
  total: number;
  items: Item[];
}

const STATES = {
  reviews: sql<SqlBool>`(status = 'review' or (status = 'done' and verdict = 'needs-review'))`,
  regressions: sql<SqlBool>`status = 'done' and verdict = 'failing' and rechecks like '%"state":"failed"%'`,
  blocked: sql<SqlBool>`status = 'blocked'`,
  triage: sql<SqlBool>`status = 'triage'`,
};

export type TaskNeeds = Record<keyof typeof STATES, Counted<TaskNeed>>;

/** The codes of the inbox items that these lists already cover. */
export const TASK_CODES: NoticeCode[] = ["REVIEW", "REGRESSED", "BLOCKED", "TRIAGE"];

/**
 * The tasks that the caller filed or was asked about, and those that their agents filed. The owner gets every agent's.
 */
function tasksOfCaller(context: Context) {
  const { db, caller } = context;
  const asked = stillOpen(context).select("task_id").where("code", "in", TASK_CODES);
  const byOwnAgent = db
    .selectFrom("entries")
    .innerJoin("sessions", "sessions.id", "entries.session_id")
    .select("entries.id")
    .where("entries.type", "=", "task")
    .where("entries.number", "=", sql.ref<number>("tasks.id"))
    .where("sessions.person", "=", caller.name);
  return visibleTasks(context)
    .where("archived_at", "is", null)
    .where((task) =>
      task.or([
        task("creator", "=", actorKey(caller)),
        task("id", "in", asked),
        task.and([task("creator", "like", "agent:%"), isOwner(context) ? task.lit(true) : task.exists(byOwnAgent)]),
      ]),
    );
}

async function detailOf(context: Context, task: Task): Promise<Omit<TaskNeed, "task">> {
  if (task.status === "blocked") return { text: task.reason, requirements: [] };
  if (task.status === "triage") return { text: await whyNotAdmitted(context, task), requirements: [] };
  const { requirements } = await judge(context, task, undefined);
  return { text: (await latestHandoff(context, task))?.what ?? null, requirements };
}

/** The first `limit` tasks of each list, by priority. */
export async function taskNeeds(context: Context, limit: number): Promise<TaskNeeds> {
  async function inState(state: keyof typeof STATES): Promise<Counted<TaskNeed>> {
    const all = tasksOfCaller(context).where(STATES[state]);
    const first = await all.select("id").orderBy("priority").orderBy("id").limit(limit).execute();
    const tasks = await tasksWithIds(
      context,
      first.map(({ id }) => id),
    );
    const cards = await cardsOf(context, tasks);
    const items = [];
    for (const [index, task] of tasks.entries())
      items.push({ task: cards[index] as Card, ...(await detailOf(context, task)) });
    return { total: first.length < limit ? first.length : await countOf(all), items };
  }
  return {
    reviews: await inState("reviews"),
    regressions: await inState("regressions"),
    blocked: await inState("blocked"),
    triage: await inState("triage"),
  };
}
