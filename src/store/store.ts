import { type Insertable, sql } from "kysely";
import { VouchError } from "../core/errors.ts";
import type { Db, Engine, TransactionMode } from "./engine.ts";
import { FORMAT, migrate, readFormat } from "./migrations.ts";
import { openPostgres } from "./postgres.ts";
import type { Tables } from "./schema.ts";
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

export async function openStore(location: StoreLocation): Promise<Store> {
  const engine = await ("file" in location ? openSqlite(location.file) : openPostgres(location.postgres));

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
      const run = () => engine.transaction(mode, (db) => requireFormat(db).then(() => work(db)));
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

/** Adds a row under the next id. Writes are serial and rows stay, so ids have no gaps and are never reused. */
export async function insert<T extends Numbered>(
  db: Db,
  table: T,
  row: Omit<Insertable<Tables[T]>, "id">,
): Promise<number> {
  const inserted = await db
    .insertInto<Numbered>(table)
    .values({ ...row, id: nextId(table) } as never)
    .returning("id")
    .executeTakeFirstOrThrow();
  return inserted.id;
}
