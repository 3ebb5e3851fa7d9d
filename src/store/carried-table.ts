// The table in which a backup carries kept content. It is no part of the schema, and is dropped once it has been read.

import type Database from "better-sqlite3";
import type { CarriedObject, CarriedTable } from "../core/export/carried-content.ts";
import { SECOND } from "../core/input/duration.ts";
import { explain, hasCarriedTable } from "./sqlite.ts";
import { loadSqlite } from "./sqlite-driver.ts";

/** All that `use` changes is one transaction, on a connection of its own. What it removes is overwritten. */
export async function withCarriedTable<T>(file: string, use: (table: CarriedTable) => Promise<T>): Promise<T> {
  const connect = await loadSqlite();
  let sqlite: Database.Database | undefined;
  try {
    const db = connect(file);
    sqlite = db.exec(`pragma busy_timeout = ${5 * SECOND}; pragma secure_delete = on; pragma synchronous = full`);
    const write = (statements: string) => db.exec(`${db.inTransaction ? "" : "begin immediate;"} ${statements}`);
    const result = await use({
      objects: () =>
        hasCarriedTable(db) ? db.prepare<[], CarriedObject>("select * from carried_content").iterate() : [],
      put(object) {
        write("create table if not exists carried_content (id text primary key, type text, bytes blob)");
        db.prepare("replace into carried_content values (@id, @type, @bytes)").run(object);
      },
      drop: () => void write("drop table if exists carried_content"),
    });
    if (db.inTransaction) db.exec("commit; pragma wal_checkpoint(truncate)");
    return result;
  } catch (error) {
    throw explain(error, file);
  } finally {
    sqlite?.close();
  }
}
