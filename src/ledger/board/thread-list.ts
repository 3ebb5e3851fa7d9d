import { sql } from "kysely";
import * as z from "zod/mini";
import { isoTime } from "../../core/input/duration.ts";
import { described, optional, positive, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { clip } from "../../util/text/text.ts";
import { defineOperation } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { toEntry } from "../entries/entries.ts";
import { spaceOf } from "../membership/membership.ts";
import { postsIn } from "../posts/feed.ts";
import { type Post, postsOf } from "../posts/posts.ts";

/** What opens a thread, with the start of its text. */
export interface Thread extends Post {
  replies: number;
  last_reply_at: string | null;
}

const FIRST_THREADS = 20;
const PREVIEW_LENGTH = 1200;

const TYPES = { messages: ["msg"], knowledge: ["note", "chronicle", "asset"] } as const;

export const listThreads = defineOperation({
  summary: "List a space's messages, or its notes, chronicle and assets, newest first. It moves no read position",
  effect: "read",
  input: () =>
    z.strictObject({
      of: described(z.enum(["messages", "knowledge"]), "Which to list"),
      space: spaceField(),
      limit: optional(positive(LIMITS.columnCards), `How many to show (default: ${FIRST_THREADS})`),
    }),
  async handler(context, { of, space, limit = FIRST_THREADS }): Promise<{ total: number; items: Thread[] }> {
    const openers = postsIn(context)
      .where("space", "=", await spaceOf(context, space))
      .where("type", "in", TYPES[of])
      .where("parent_id", "is", null)
      // A plain note on a task is left out, since the task's story shows it.
      .where((entry) => entry.or([entry("task_id", "is", null), entry("kind", "!=", "note")]));
    const entries = (await openers.selectAll().orderBy("id", "desc").limit(limit).execute()).map(toEntry);
    const answers = await postsIn(context)
      .select(["parent_id", sql<number>`count(*)`.as("count"), sql<number>`max(at)`.as("last")])
      .where("thread_id", "in", [0, ...entries.map(({ id, thread_id }) => thread_id ?? id)])
      .groupBy("parent_id")
      .execute();
    const items = (await postsOf(context, entries)).map((post, index) => {
      const answered = answers.find(({ parent_id }) => parent_id === entries[index]?.id);
      return {
        ...post,
        body: clip(post.body, PREVIEW_LENGTH),
        replies: answered?.count ?? 0,
        last_reply_at: answered ? isoTime(answered.last) : null,
      };
    });
    return { total: await countOf(openers), items };
  },
});
