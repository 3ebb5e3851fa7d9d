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
  /** Whether `body` is only the start of the text. */
  is_cut: boolean;
  replies: number;
  last_reply_at: string | null;
}

const FIRST_THREADS = 20;
const PREVIEW_LENGTH = 1200;

const TYPES = { messages: ["msg"], knowledge: ["note", "chronicle", "asset"] } as const;

export const listThreads = defineOperation({
  summary: "List a space's messages, or its notes, chronicle and assets, latest reply first. It moves no read position",
  effect: "read",
  input: () =>
    z.strictObject({
      of: described(z.enum(["messages", "knowledge"]), "Which to list"),
      space: spaceField(),
      limit: optional(positive(LIMITS.columnCards), `How many to show (default: ${FIRST_THREADS})`),
    }),
  async handler(context, { of, space, limit = FIRST_THREADS }): Promise<{ total: number; items: Thread[] }> {
    const posts = postsIn(context)
      .where("space", "=", await spaceOf(context, space))
      .where("type", "in", TYPES[of]);
    const openers = posts
      .where("parent_id", "is", null)
      // A plain note on a task is left out, since the task's story shows it.
      .where((entry) => entry.or([entry("task_id", "is", null), entry("kind", "!=", "note")]));
    const answers = posts
      .select([
        "parent_id as opener",
        sql<number>`count(*)`.as("replies"),
        sql<number>`max(id)`.as("last_id"),
        sql<number>`max(at)`.as("last_at"),
      ])
      .where("parent_id", "is not", null)
      .groupBy("parent_id");
    const rows = await openers
      .leftJoin(answers.as("answers"), "answers.opener", "entries.id")
      .selectAll("entries")
      .select(["replies", "last_at"])
      .orderBy(sql`coalesce(last_id, entries.id)`, "desc")
      .limit(limit)
      .execute();
    const items = (await postsOf(context, rows.map(toEntry))).map((post, index) => {
      const { replies, last_at } = rows[index] ?? {};
      const body = post.body.length > PREVIEW_LENGTH ? clip(post.body, PREVIEW_LENGTH) : post.body;
      return {
        ...post,
        body,
        is_cut: body !== post.body,
        replies: replies ?? 0,
        last_reply_at: last_at ? isoTime(last_at) : null,
      };
    });
    return { total: await countOf(openers), items };
  },
});
