import { type Insertable, sql } from "kysely";
import type { Db, Tables } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import { indexTexts } from "../entries/indexing.ts";
import { recountFrom } from "../tasks/dependencies.ts";
import { type Placement, type Rows, TABLES } from "./rows.ts";
import type { Link } from "./valid-links.ts";

/** Larger batches would save few statements, and would live long enough to burden the garbage collector. */
export const ROWS_AT_ONCE = 64;

/** The slices' lengths are powers of two, since each length makes a statement that the database prepares and keeps. */
function* slicesOf<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let at = 0, length = ROWS_AT_ONCE; at < items.length; at += length) {
    while (at + length > items.length) length /= 2;
    yield items.slice(at, at + length);
  }
}

async function insertAll<Table extends keyof Tables>(db: Db, table: Table, rows: Insertable<Tables[Table]>[]) {
  for (const slice of slicesOf(rows))
    await db
      .insertInto(table)
      .values(slice as never)
      .execute();
}

export async function lastNumbers(db: Db): Promise<Placement["last"] & { tasks: number }> {
  const lastOf = (table: keyof Tables) => sql<number>`(select coalesce(max(id), 0) from ${sql.table(table)})`.as(table);
  return db
    .selectFrom("identity")
    .select([lastOf("tasks"), lastOf("entries"), lastOf("events"), lastOf("handoffs")])
    .select(sql<number>`(select coalesce(max(number), 0) from entries where type = 'note')`.as("notes"))
    .$castTo<Placement["last"] & { tasks: number }>()
    .executeTakeFirstOrThrow();
}

export async function writeRows(context: Context, rows: Rows): Promise<void> {
  for (const table of TABLES) await insertAll(context.db, table, rows[table]);
  await Promise.all(rows.texts.map(([entry, texts]) => indexTexts(context, entry, texts)));
}

/**
 * Call this after all tasks are written, since a link may lead to a later one. `ids` has each position's task, and
 * `first` is the first new one.
 */
export async function writeLinks(
  context: Context,
  { parent, after }: Record<"parent" | "after", Link[]>,
  ids: Int32Array,
  first: number,
): Promise<void> {
  const { db } = context;
  const idAt = (position: number) => ids[position] as number;
  for (const slice of slicesOf(parent)) {
    const parents = slice.map(([from, to]) => sql`when ${idAt(from)} then cast(${idAt(to)} as integer)`);
    await db
      .updateTable("tasks")
      .set({ parent_id: sql`case id ${sql.join(parents, sql` `)} end` })
      .where(
        "id",
        "in",
        slice.map(([from]) => idAt(from)),
      )
      .execute();
  }
  for (const slice of slicesOf(after))
    await db
      .insertInto("dependencies")
      .values(slice.map(([from, to]) => ({ task_id: idAt(from), after_id: idAt(to) })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  await recountFrom(context, first);
}
