import { type RawBuilder, sql } from "kysely";
import { DAY, isoTime } from "../../core/input/duration.ts";
import { refOf, taskRef } from "../../core/input/refs.ts";
import { type ActorKey, actorName } from "../../core/operation/caller.ts";
import { compareText } from "../../util/text/text.ts";
import type { Phrase } from "../../util/text/words.ts";
import { disclose, withoutDisclosing } from "../access/label.ts";
import type { Context } from "../context/context.ts";
import { countOf, fitPage, type Page, type Paging } from "../context/paging.ts";
import { type Entry, toEntry } from "../entries/entries.ts";
import { disclosePosts, type EntryLine, linesOf } from "../posts/posts.ts";
import { ownerOfRow, statusOfRow } from "../tasks/owner.ts";
import type { Matches } from "./coverage.ts";

// Hits come newest first. A position starts with the newest hit of the first page, so what others write
// while someone pages neither shifts the pages nor changes the total.

const COMMAND = "vouch search";

export interface Search {
  context: Context;
  matches: Matches;
  paging: Paging<object>;
  phrases: Phrase[];
}

function asOfFirstPage({ matches: { entries, id }, paging }: Search) {
  return paging.after ? entries.where(id, "<=", paging.after[0] ?? 0) : entries;
}

async function pageOfEntries<Item>(search: Search, view: (entries: Entry[]) => Promise<Item[]>): Promise<Page<Item>> {
  const { paging, matches } = search;
  const all = asOfFirstPage(search);
  const following = paging.after ? all.where(matches.id, "<", paging.after[1] ?? 0) : all;
  const rows = await following.selectAll("entries").orderBy(matches.id, "desc").limit(paging.fetch).execute();
  const newest = paging.after?.[0] ?? rows[0]?.id ?? 0;
  // The first page has counted its own rows, so only what lies beyond them is left to count.
  const total = paging.after
    ? await matches.count(newest + 1)
    : rows.length + (rows.length < paging.fetch ? 0 : await matches.count(rows.at(-1)?.id));
  return fitPage(paging, {
    items: await view(rows.map(toEntry)),
    positions: rows.map(({ id }) => [newest, id]),
    total,
    command: COMMAND,
  });
}

export async function hits(search: Search): Promise<Page<EntryLine>> {
  const { context, phrases } = search;
  const page = await pageOfEntries(search, (entries) => linesOf(withoutDisclosing(context), entries, phrases));
  disclosePosts(context, page.items);
  return page;
}

const DEFAULT_IDS = 200;

export function ids({ paging, ...search }: Search): Promise<Page<string>> {
  return pageOfEntries(
    { ...search, paging: { ...paging, fetch: (paging.limit ?? DEFAULT_IDS) + 1 } },
    async (entries) => entries.map(refOf),
  );
}

/** What heads a thread, with how many of its entries match and the newest of those. */
export interface ThreadLine extends EntryLine {
  hits: number;
  latest: string;
}

export async function threads(search: Search): Promise<Page<ThreadLine>> {
  const { context, paging, phrases } = search;
  const head = sql<number>`coalesce(entries.thread_id, entries.id)`;
  const all = asOfFirstPage(search)
    .select([head.as("head"), sql<number>`max(entries.id)`.as("latest"), sql<number>`count(*)`.as("hits")])
    .groupBy(head);
  const groups = context.db.selectFrom(all.as("threads"));
  const following = paging.after ? groups.where("latest", "<", paging.after[1] ?? 0) : groups;
  const rows = await following.selectAll().orderBy("latest", "desc").limit(paging.fetch).execute();
  const wanted = [0, ...rows.flatMap(({ head, latest }) => [head, latest])];
  const entries = new Map(
    (await context.db.selectFrom("entries").selectAll().where("id", "in", wanted).execute()).map((row) => [
      row.id,
      toEntry(row),
    ]),
  );
  const lines = await linesOf(
    withoutDisclosing(context),
    rows.flatMap(({ head }) => entries.get(head) ?? []),
    phrases,
  );
  const items = rows.map(({ hits, latest }, index) => ({
    ...(lines[index] as EntryLine),
    hits,
    latest: entries.get(latest)?.ref ?? "",
  }));
  const newest = paging.after?.[0] ?? rows[0]?.latest ?? 0;
  const page = fitPage(paging, {
    items,
    positions: rows.map(({ latest }) => [newest, latest]),
    total: await countOf(groups),
    command: COMMAND,
  });
  disclosePosts(context, page.items);
  disclose(context, ...page.items.map(({ latest }) => latest));
  return page;
}

interface Grouping {
  key(context: Context): RawBuilder<unknown>;
  name?(key: never): string;
}

const ofTask = (value: RawBuilder<unknown>) =>
  sql`(select ${value} from tasks where entries.type = 'task' and tasks.id = entries.number)`;

const GROUPINGS = {
  kind: { key: () => sql`entries.kind` },
  from: { key: () => sql`entries.author`, name: (key: ActorKey) => actorName(key) },
  space: { key: () => sql`nullif(entries.space, '')` },
  task: { key: () => sql`entries.task_id`, name: taskRef },
  status: { key: (context) => sql`coalesce(${ofTask(statusOfRow(context))}, entries.status)` },
  owner: { key: (context) => ofTask(ownerOfRow(context)) },
  day: { key: () => sql`entries.at / ${sql.lit(DAY)}`, name: (day: number) => isoTime(day * DAY).slice(0, 10) },
} satisfies Record<string, Grouping>;

export type CountBy = keyof typeof GROUPINGS;

export const COUNT_BY = Object.keys(GROUPINGS) as [CountBy, ...CountBy[]];

/** `key` is null for the hits that have no such value. */
export interface Count {
  key: string | null;
  count: number;
}

/** `total` counts the hits; the items are their groups, the largest first. */
export async function count(search: Search, by: CountBy | undefined): Promise<Page<Count>> {
  const { context, paging } = search;
  if (by === undefined)
    return fitPage<Count>(paging, {
      items: [],
      positions: [],
      total: await search.matches.count(),
      command: COMMAND,
    });
  const { key, name = String }: Grouping = GROUPINGS[by];
  const keyed = asOfFirstPage(search).select([key(context).as("key"), "entries.id"]);
  const rows = await context.db
    .selectFrom(keyed.as("keyed"))
    .select(["key", sql<number>`count(*)`.as("count"), sql<number>`max(id)`.as("latest")])
    .groupBy("key")
    .execute();
  const groups = rows
    .map(({ key, count }) => ({ key: key === null ? null : name(key as never), count }))
    .sort((a, b) => b.count - a.count || compareText(a.key ?? "", b.key ?? ""));
  const [newest = rows.reduce((most, { latest }) => Math.max(most, latest), 0), shown = 0] = paging.after ?? [];
  const items = groups.slice(shown, shown + paging.fetch);
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  return fitPage(paging, {
    items,
    positions: items.map((_, index) => [newest, shown + index + 1]),
    total,
    command: COMMAND,
  });
}
