// The database: schema, migrations and transactions. No other folder tells SQLite from PostgreSQL.

import { type Insertable, sql } from "kysely";
import type { DatabaseFile, Db, Engine, TransactionMode } from "./engine.ts";
import { FORMAT, readFormat, tooNew } from "./format.ts";
import type { Migration } from "./migrations.ts";
import type { Row, Tables } from "./schema.ts";
import { openSqlite } from "./sqlite.ts";

export type { Db } from "./engine.ts";
export type { Restriction, Row, Tables } from "./schema.ts";

export type StoreLocation = { file: string } | { postgres: string };

export interface Store {
  /** Runs `work` in one transaction, on a ledger in this program's format. */
  transaction<T>(mode: Exclude<TransactionMode, "migrate">, work: (db: Db) => Promise<T>): Promise<T>;
  watch: Engine["watch"];
  file: DatabaseFile | undefined;
  close(): Promise<void>;
}

const OUTDATED = Symbol("outdated");

export async function openStore(
  location: StoreLocation,
  { isBusy = false, migrations }: { isBusy?: boolean | undefined; migrations?: readonly Migration[] } = {},
): Promise<Store> {
  const format = migrations?.length ?? FORMAT;
  const engine: Engine = await ("file" in location
    ? openSqlite(location.file, requireFormat)
    : (await import("./postgres/postgres.ts")).openPostgres(location.postgres, requireFormat, isBusy));

  // This runs in every transaction, since a newer program may upgrade the ledger while this one has it open.
  async function requireFormat(db: Db): Promise<void> {
    const version = await readFormat(db).catch((error: unknown) => {
      if (engine.isMissingTable(error)) return 0;
      throw error;
    });
    if (version < format) throw OUTDATED;
    if (version > format) throw tooNew("ledger", version, format);
  }

  return {
    async transaction(mode, work) {
      const run = () => engine.transaction(mode, work);
      try {
        return await run().catch(async (error: unknown) => {
          if (error !== OUTDATED) throw error;
          const { MIGRATIONS, migrate } = await import("./migrations.ts");
          await engine.transaction("migrate", (db) =>
            migrate(db, migrations ?? MIGRATIONS, (old) => engine.file?.backUp(old)),
          );
          return run();
        });
      } catch (error) {
        throw engine.explain(error);
      }
    },
    watch: engine.watch,
    file: engine.file,
    close: () => engine.close(),
  };
}

type Numbered = { [T in keyof Tables]: Tables[T] extends { id: number } ? T : never }[keyof Tables];

export const nextId = (table: Numbered) => sql<number>`(select coalesce(max(id), 0) + 1 from ${sql.table(table)})`;

type NewRow<T extends Numbered> = Omit<Insertable<Tables[T]>, "id">;

/** Adds a row under the next id. Writes are serial and rows stay, so ids have no gaps and are never reused. */
const inserting = <T extends Numbered>(db: Db, table: T, row: NewRow<T>) =>
  db.insertInto<Numbered>(table).values({ ...row, id: nextId(table) } as never);

export async function insert<T extends Numbered>(db: Db, table: T, row: NewRow<T>): Promise<number> {
  return (await inserting(db, table, row).returning("id").executeTakeFirstOrThrow()).id;
}

/** Returns the row as it is stored. */
export function insertWhole<T extends Numbered>(db: Db, table: T, row: NewRow<T>): Promise<Row<T>> {
  return inserting(db, table, row).returningAll().executeTakeFirstOrThrow() as Promise<Row<T>>;
}
