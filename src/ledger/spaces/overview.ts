import * as z from "zod/mini";
import { isoTime } from "../../core/input/duration.ts";
import { spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import { CONTEXT_KINDS } from "../../core/task/entry-kinds.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { clip } from "../../util/text/text.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { toEntry } from "../entries/entries.ts";
import { markedAs } from "../entries/marks.ts";
import { tellOfBudget } from "../judging/budget.ts";
import { spaceOf } from "../membership/membership.ts";
import { peopleIn, type SessionView } from "../membership/presence.ts";
import { ownItems, stillOpen } from "../notifications/items.ts";
import { pinsIn, postsIn } from "../posts/feed.ts";
import { type EntryLine, linesOf } from "../posts/posts.ts";
import { isUnread, positionIn } from "../posts/read-positions.ts";
import { type Recap, writtenRecap } from "../recap/recap.ts";
import { tasksIn } from "../task-views/list.ts";
import { ownTasks } from "../task-views/own-tasks.ts";
import { type BoardSummary, summaryOf } from "../task-views/space-board.ts";
import type { TaskSummary } from "../task-views/task-view.ts";
import { handoffBody } from "../tasks/handoff-record.ts";

export interface SpaceContext {
  space: string;
  about: string;
  /** The first of the open tasks that the caller holds or is assigned. */
  tasks: TaskSummary[];
  /** How many items the caller's inbox has here, and how much of the feed is unread. */
  waiting: number;
  unread: number;
  /** The last things that the caller wrote here. */
  left_off: EntryLine[];
  /** The newest shared notes that still hold, and how many there are in all. */
  context: EntryLine[];
  context_total: number;
  pins: EntryLine[];
  /** Open polls and events. */
  cards: EntryLine[];
  handoffs: { task: string; by: string; at: string; verdict: Verdict; what: string }[];
  summary: BoardSummary;
  people: SessionView[];
  /** The recap that a model wrote, where there is one. */
  recap: Recap | null;
}

export const getSpaceContext = defineOperation({
  summary: "Say where you left off in a space, and what holds there now",
  effect: "read",
  input: () => z.strictObject({ space: spaceField() }),
  async handler(context, input): Promise<SpaceContext> {
    const { db, caller, now } = context;
    const space = await spaceOf(context, input.space);
    await tellOfBudget(context, space);
    const posts = postsIn(context).where("space", "=", space);
    const newest = async (entries: typeof posts, limit: number) =>
      linesOf(context, (await entries.selectAll().orderBy("id", "desc").limit(limit).execute()).map(toEntry));
    const shared = posts.where("kind", "in", CONTEXT_KINDS).where("status", "!=", "superseded");
    return {
      space,
      about: (await db.selectFrom("spaces").select("about").where("name", "=", space).executeTakeFirst())?.about ?? "",
      tasks: await ownTasks(context, [space]),
      waiting: await countOf(await ownItems(context, stillOpen(context).where("inbox.space", "=", space))),
      unread: await countOf(posts.where("id", ">", (await positionIn(context, space)) ?? 0).where(isUnread(context))),
      left_off: await newest(posts.where("author", "=", actorKey(caller)), 3),
      context: await newest(shared, 10),
      context_total: await countOf(shared),
      pins: await newest(pinsIn(context, space), LIMITS.pins),
      cards: await newest(
        posts.where("kind", "in", ["poll", "event"]).where("id", "not in", markedAs(context, "closed")),
        3,
      ),
      handoffs: await recentHandoffs(context, space),
      summary: await summaryOf(context, space, now),
      people: await peopleIn(context, space),
      recap: (await writtenRecap(context, space)) ?? null,
    };
  },
});

async function recentHandoffs(context: Context, space: string): Promise<SpaceContext["handoffs"]> {
  const finished = (await tasksIn(context, space)).select("id").where("status", "in", ["review", "done"]);
  const rows = await context.db
    .selectFrom("handoffs")
    .selectAll()
    .where("task_id", "in", finished)
    .orderBy("id", "desc")
    .limit(3)
    .execute();
  return rows.map((row) => {
    const { verdict, what } = handoffBody(row);
    return {
      task: taskRef(row.task_id),
      by: actorName(row.actor),
      at: isoTime(row.at),
      verdict,
      what: clip(what, 200),
    };
  });
}
