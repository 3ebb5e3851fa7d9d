import { type Expression, type RawBuilder, type SqlBool, sql } from "kysely";
import { systemCode } from "../core/errors/errors.ts";
import { MIB } from "../core/input/limits.ts";
import { type Column, columnsOf, keyOf, TABLES, type Table } from "./catalogue.ts";
import type { Db } from "./engine.ts";
import type { Row } from "./schema.ts";

// Reads and writes whole tables, a bounded piece at a time.

/** A piece ends at whichever comes first. The widest table then stays within the parameters that a statement takes. */
export const PIECE = { rows: 500, bytes: 2 * MIB };

export type Condition = Expression<SqlBool>;

export interface Selection<T extends Table> {
  where?: Condition | undefined;
  /** What to read in the place of these columns. */
  instead?: { [Name in keyof Row<T>]?: Expression<unknown> } | undefined;
}

const at = (row: object, { name }: Column): unknown => Reflect.get(row, name);

/** The rows in the order of their key, which is the same on both databases. They may be changed between pages. */
export async function* pagesOf<T extends Table>(
  db: Db,
  table: T,
  { where = sql<SqlBool>`true`, instead = {} }: Selection<T> = {},
): AsyncGenerator<Row<T>[]> {
  const [columns, key] = [columnsOf(table), keyOf(table)];
  const ref = ({ name }: Column) => sql.ref(`${table}.${name}`);
  const bytewise = db.dialect === "postgres" ? sql` collate "C"` : sql``;
  const order = key.map((part) => (part.isText ? sql`${ref(part)}${bytewise}` : ref(part)));
  const sizes = columns.filter(({ isText }) => isText).map((text) => sql`coalesce(octet_length(${ref(text)}), 0)`);
  const size = sql`${sql.join([sql`0`, ...sizes], sql` + `)} as size`;
  const values = columns.map((column) => sql`${at(instead, column) ?? ref(column)} as ${sql.id(column.name)}`);

  let rest: RawBuilder<unknown> = sql`true`;
  const select = async <Selected>(what: RawBuilder<unknown>, limit: number) => {
    const from = sql`${sql.table(table)} where ${rest} and (${where})`;
    return (await sql<Selected>`select ${what} from ${from} order by ${sql.join(order)} limit ${limit}`.execute(db))
      .rows;
  };
  for (;;) {
    const ahead = await select<{ size: number }>(size, PIECE.rows);
    if (ahead.length === 0) return;
    let count = 0;
    for (let bytes = 0; count < ahead.length && bytes < PIECE.bytes; count++) bytes += ahead[count]?.size ?? 0;
    const rows = await select<Row<T>>(sql.join(values), count);
    const last = key.map((part) => at(rows.at(-1) ?? {}, part));
    yield rows;
    // The first condition follows from the second, but only the first can use an index that has another collation.
    rest = sql`${order[0]} >= ${last[0]} and (${sql.join(order)}) > (${sql.join(last)})`;
  }
}

/** Changes the row that has this one's key. */
export async function updateRow<T extends Table>(db: Db, table: T, row: Row<T>, changes: Partial<Row<T>>) {
  const key = Object.fromEntries(keyOf(table).map((part) => [part.name, at(row, part)]));
  await db
    .updateTable<Table>(table)
    .set(changes as never)
    .where((stored) => stored.and(key))
    .execute();
}

/** Empties the ledger before a load. Until the commit, a row may then refer to a later row of its own table. */
export async function beginLoading(db: Db): Promise<void> {
  await (db.dialect === "sqlite" ? sql`pragma defer_foreign_keys = on` : sql`set constraints all deferred`).execute(db);
  await sql`delete from words`.execute(db);
  for (const table of TABLES.toReversed()) await db.deleteFrom(table).execute();
}

/** Waits until the database has stored the rows, so that none pile up in memory. Returns false if it refused them. */
export async function loadRows(db: Db, table: Table, rows: readonly object[]): Promise<boolean> {
  try {
    await db
      .insertInto(table)
      .values(rows as never)
      .execute();
    await sql`select 1`.execute(db);
    return true;
  } catch (error) {
    // PostgreSQL's classes 22 and 23: a bad value, a broken constraint.
    if (/^(SQLITE_CONSTRAINT|2[23]\w{3}$)/.test(systemCode(error))) return false;
    throw error;
  }
}
