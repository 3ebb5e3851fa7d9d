import { sql } from "kysely";
import type { Db } from "./engine.ts";

/** What SQLite finds wrong with its file, if anything. A PostgreSQL server looks after its own. */
export async function firstDamage(db: Db): Promise<string | null> {
  if (db.dialect !== "sqlite") return null;
  const { rows } = await sql<{ quick_check: string }>`pragma quick_check(1)`.execute(db);
  return rows[0]?.quick_check === "ok" ? null : (rows[0]?.quick_check ?? null);
}
