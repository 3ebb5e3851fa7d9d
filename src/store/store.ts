import { type Insertable, sql } from "kysely";
import { VouchError } from "../core/errors.ts";
import type { Db, Engine, TransactionMode } from "./engine.ts";
import { FORMAT, migrate, readFormat } from "./migrations.ts";
import { openPostgres } from "./postgres.ts";
import type { Row, Tables } from "./schema.ts";
import { openSqlite } from "./sqlite.ts";

export type { Db } from "./engine.ts";
export type { Restriction, Row, Tables } from "./schema.ts";

export type StoreLocation = { file: string } | { postgres: string };

export interface Store {
  /** Runs `work` in one transaction, on a ledger in this program's format. */
  transaction<T>(mode: Exclude<TransactionMode, "migrate">, work: (db: Db) => Promise<T>): Promise<T>;
  watch: Engine["watch"];
  close(): Promise<void>;
}

const OUTDATED = Symbol("outdated");

export async function openStore(location: StoreLocation, { isBusy = false } = {}): Promise<Store> {
  const engine: Engine = await ("file" in location
    ? openSqlite(location.file, requireFormat)
    : openPostgres(location.postgres, requireFormat, isBusy));

  // Checked in every transaction, since a newer program may upgrade the ledger while this one has it open.
  async function requireFormat(db: Db): Promise<void> {
    const version = await readFormat(db).catch((error: unknown) => {
      if (engine.isMissingTable(error)) return 0;
      throw error;
    });
    if (version < FORMAT) throw OUTDATED;
    if (version > FORMAT) {
      const message = `This ledger has format ${version}, and this Vouch knows formats up to ${FORMAT}.`;
      throw new VouchError("ledger_too_new", message, "Upgrade Vouch: npm install -g vouch-ledger@latest");
    }
  }

  return {
    async transaction(mode, work) {
      const run = () => engine.transaction(mode, work);
      try {
        return await run().catch(async (error: unknown) => {
          if (error !== OUTDATED) throw error;
          await engine.transaction("migrate", migrate);
          return run();
        });
      } catch (error) {
        throw engine.explain(error);
      }
    },
    watch: engine.watch,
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
