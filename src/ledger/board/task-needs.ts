import { type SqlBool, sql } from "kysely";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { whyNotAdmitted } from "../definitions/triage.ts";
import { answersToBlock } from "../notifications/block-answers.ts";
import { type Post, postsOf } from "../posts/posts.ts";
import { answersFor } from "../queue/answers-for.ts";
import type { Task } from "../tasks/tasks.ts";
import { type Card, cardsOf, tasksWithIds } from "./task-cards.ts";

// Finds the open tasks that need a person. It goes by their state and not by the inbox alone, since a task needs someone
// until it is settled, even after its inbox item has been closed.

export interface TaskNeed {
  task: Card;
  /** Why it is blocked or in triage. */
  text: string | null;
  /** What has been written in answer to its block. */
  answers: Post[];
}

export interface Counted<Item> {
  total: number;
  items: Item[];
}

const STATES = {
  blocked: sql<SqlBool>`status = 'blocked'`,
  triage: sql<SqlBool>`status = 'triage'`,
};

export type TaskNeeds = Record<keyof typeof STATES, Counted<TaskNeed>>;

const textOf = async (context: Context, task: Task) =>
  task.status === "triage" ? whyNotAdmitted(context, task) : task.reason;

const answersOf = async (context: Context, task: Task) =>
  task.status === "blocked" ? postsOf(context, (await answersToBlock(context, task)).notes) : [];

/** The first `limit` tasks of each list, by priority. */
export async function taskNeeds(context: Context, limit: number): Promise<TaskNeeds> {
  async function inState(state: keyof typeof STATES): Promise<Counted<TaskNeed>> {
    const all = visibleTasks(context).where("archived_at", "is", null).where(STATES[state]).where(answersFor(context));
    const first = await all.select("id").orderBy("priority").orderBy("id").limit(limit).execute();
    const tasks = await tasksWithIds(
      context,
      first.map(({ id }) => id),
    );
    const cards = await cardsOf(context, tasks);
    const items = [];
    for (const [index, task] of tasks.entries())
      items.push({
        task: cards[index] as Card,
        text: await textOf(context, task),
        answers: await answersOf(context, task),
      });
    return { total: first.length < limit ? first.length : await countOf(all), items };
  }
  return {
    blocked: await inState("blocked"),
    triage: await inState("triage"),
  };
}
