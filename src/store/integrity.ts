import { type RawBuilder, sql } from "kysely";
import { plural } from "../util/text/text.ts";
import { columnsOf, isTable, TABLES, type Table } from "./catalogue.ts";
import type { Db } from "./engine.ts";

/** A condition that no row of the table may meet. */
interface Fault {
  table: Table;
  what: string;
  where: RawBuilder<unknown>;
}

/** Not every reference is a foreign key, and a tool that opens a SQLite file enforces none unless it is asked to. */
const brokenReferences = (): Fault[] =>
  TABLES.flatMap((table) =>
    columnsOf(table).flatMap(({ name, kind }) => {
      if (!isTable(kind)) return [];
      const id = sql.ref(`${table}.${name}`);
      const where = sql`${id} is not null and not exists (select 1 from ${sql.table(kind)} other where other.id = ${id})`;
      return { table, what: `whose ${name} is not in ${kind}`, where };
    }),
  );

/** Checks the facts that are stored in two places so that reads need only one. */
const disagreements = (): Fault[] => [
  {
    table: "tasks",
    what: "with a wrong count of unfinished dependencies",
    where: sql`waiting <> (select count(*) from dependencies join tasks other on other.id = after_id
      where task_id = tasks.id and other.status <> 'done')`,
  },
  {
    table: "tasks",
    what: "whose has_work disagrees with works or revisions",
    where: sql`(has_work = 1) <> exists (select 1 from works where task_id = tasks.id)
      or (has_work = 1) <> exists (select 1 from revisions where task_id = tasks.id)`,
  },
  {
    table: "tasks",
    what: "without an entry",
    where: sql`not exists (select 1 from entries where type = 'task' and number = tasks.id)`,
  },
  {
    table: "diffs",
    what: "whose handoff is another task's",
    where: sql`exists (select 1 from handoffs where handoffs.id = handoff_id and handoffs.task_id <> diffs.task_id)`,
  },
  {
    table: "entries",
    what: "whose versions are not all there",
    where: sql`type not in ('task', 'session') and version <> (select count(*) from versions where entry_id = entries.id)`,
  },
];

/**
 * Says where the rows contradict each other, if anywhere. It names no row, since the caller may not be allowed to read
 * it.
 */
export async function firstContradiction(db: Db): Promise<string | null> {
  for (const { table, what, where } of [...brokenReferences(), ...disagreements()]) {
    const faulty = sql<{ count: number }>`select count(*) as count from ${sql.table(table)} where ${where}`;
    const count = (await faulty.execute(db)).rows[0]?.count;
    if (count) return `${table} has ${plural(count, "row")} ${what}.`;
  }
  return null;
}

/**
 * Says what is wrong with the ledger, if anything. Files are checked only on SQLite, since PostgreSQL checks its own.
 */
export async function firstDamage(db: Db): Promise<string | null> {
  if (db.dialect === "sqlite") {
    const [finding] = (await sql<{ quick_check: string }>`pragma quick_check(1)`.execute(db)).rows;
    if (finding && finding.quick_check !== "ok") return finding.quick_check;
  }
  return firstContradiction(db);
}
