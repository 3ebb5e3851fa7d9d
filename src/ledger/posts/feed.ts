import { disclose, withoutDisclosing } from "../access/label.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { countOf, fitPage, type Page, type Paging } from "../context/paging.ts";
import { type Entry, entryWithId, headOf, toEntry } from "../entries/entries.ts";
import { markedAs } from "../entries/marks.ts";
import { disclosePosts, type Post, postsOf } from "./posts.ts";
import { movePosition, positionIn, threadFeed } from "./read-positions.ts";

export interface Feed extends Page<Post> {
  space: string;
  /** What heads the thread. Null for a space's feed. */
  id: string | null;
}

/** A reader with no position yet starts this many posts from the end of a space's feed, and not at its beginning. */
const FIRST_READ_POSTS = 20;

export const postsIn = (context: Context) => visibleEntries(context).where("status", "!=", "retired");

/** A whole thread, oldest first. */
export async function threadFeedOf(context: Context, entry: Entry, paging: Paging<object>): Promise<Feed> {
  const head = await entryWithId(context, headOf(entry));
  const posts = postsIn(context).where((post) => post.or([post("id", "=", head.id), post("thread_id", "=", head.id)]));
  disclose(context, head.ref);
  return { space: head.space, id: head.ref, ...(await pageOfFeed(context, posts, threadFeed(head.id), 0, paging)) };
}

/** What a space has past the caller's position, or all of it, oldest first. */
export async function spaceFeedOf(
  context: Context,
  space: string,
  fromStart: boolean,
  paging: Paging<object>,
): Promise<Feed> {
  const posts = postsIn(context).where("space", "=", space);
  const earlier = posts.select("id").orderBy("id", "desc").limit(1).offset(FIRST_READ_POSTS);
  const start =
    paging.after?.[1] ??
    (fromStart ? 0 : ((await positionIn(context, space)) ?? (await earlier.executeTakeFirst())?.id ?? 0));
  return { space, id: null, ...(await pageOfFeed(context, posts, space, start, paging)) };
}

/** The caller's position moves only with the page that reaches the newest post, so nothing unseen counts as read. */
async function pageOfFeed(
  context: Context,
  posts: ReturnType<typeof postsIn>,
  feed: string,
  start: number,
  paging: Paging<object>,
): Promise<Page<Post>> {
  const rows = await posts
    .selectAll()
    .where("id", ">", paging.after?.[0] ?? start)
    .orderBy("id")
    .limit(paging.fetch)
    .execute();
  const page = fitPage(paging, {
    items: await postsOf(withoutDisclosing(context), rows.map(toEntry)),
    positions: rows.map(({ id }) => [id, start]),
    total: await countOf(posts.where("id", ">", start)),
    command: "vouch feed",
  });
  disclosePosts(context, page.items);
  const newest = rows.at(-1);
  if (page.complete && newest) movePosition(context, feed, newest.id);
  return page;
}

/** The pins that the caller can see. Only these count toward the limit, or a refusal would reveal the others. */
export function pinsIn(context: Context, space: string) {
  return visibleEntries(context)
    .where("id", "in", markedAs(context, "pinned"))
    .where("space", "=", space)
    .where("status", "!=", "retired");
}
