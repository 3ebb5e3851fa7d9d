import * as z from "zod/mini";
import { type Context, defineOperation } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { type DefinitionView, viewDefinitions } from "../definitions/definition-view.ts";
import { entryWithId } from "../entries/entries.ts";
import {
  firstItems,
  type Item,
  inboxOf,
  type OwnItems,
  ownItems,
  stillOpen,
  viewItem,
} from "../notifications/items.ts";
import { dueReminders } from "../notifications/reminders.ts";
import { type Post, postsOf } from "../posts/posts.ts";
import { TASK_CODES } from "../queue/answers-for.ts";
import { countQueue, type QueueCounts } from "../queue/queue.ts";
import { type Counted, type TaskNeeds, taskNeeds } from "./task-needs.ts";

/** An inbox item, with the thing that it is about. */
export interface Ask extends Item {
  post: Post;
  /** The version of `post`, so that a person verifies the text that they have read. */
  version: number;
  definitions: DefinitionView[];
}

export interface Needs extends TaskNeeds {
  total: number;
  /** `review_queue` has its entries. */
  queue: QueueCounts;
  mentions: Counted<Ask>;
  definitions: Counted<Ask>;
  proposals: Counted<Ask>;
  /** Whatever else waits for an answer, such as an assignment or a dispute. */
  others: Counted<Ask>;
  reminders: Item[];
  /** The latest items that need no answer, whether or not they have been delivered. */
  news: Item[];
}

const SHOWN = 20;
const NEWS = 8;

const CODES = { mentions: ["MENTION", "NOTE"], definitions: ["VERIFY"], proposals: ["PROPOSAL"] } as const;

async function asksIn(context: Context, open: OwnItems): Promise<Counted<Ask>> {
  const rows = await firstItems(open, SHOWN);
  const items = [];
  for (const row of rows) {
    const entry = await entryWithId(context, row.entry_id);
    const [post] = (await postsOf(context, [entry])) as [Post];
    const definitions = row.code === "VERIFY" ? await viewDefinitions(context, entry.id) : [];
    items.push({ ...viewItem(context, row), post, version: entry.version, definitions });
  }
  return { total: rows.length < SHOWN ? rows.length : await countOf(open), items };
}

export const needsMe = defineOperation({
  summary: "List what waits for your decision or answer, in every space that you may read",
  effect: "read",
  listsInbox: true,
  input: () => z.strictObject({}),
  async handler(context): Promise<Needs> {
    const asks = await ownItems(context, stillOpen(context).where("closer", "is not", null));
    const sorts = {
      queue: await countQueue(context),
      ...(await taskNeeds(context, SHOWN)),
      mentions: await asksIn(context, asks.where("code", "in", CODES.mentions)),
      definitions: await asksIn(context, asks.where("code", "in", CODES.definitions)),
      proposals: await asksIn(context, asks.where("code", "in", CODES.proposals)),
      others: await asksIn(context, asks.where("code", "not in", [...TASK_CODES, ...Object.values(CODES).flat()])),
    };
    // The queue and its count of sound handoffs stand for the news of handoffs.
    const news = await ownItems(context, inboxOf(context).where("closer", "is", null).where("code", "!=", "HANDOFF"));
    return {
      total: Object.values(sorts).reduce((sum, { total }) => sum + total, 0),
      ...sorts,
      reminders: (await dueReminders(context, SHOWN)).map(({ task_id, ...reminder }) => reminder),
      news: (await firstItems(news, NEWS, "desc")).map((row) => viewItem(context, row)),
    };
  },
});
