// The ledger's format. Every transaction checks it, so it is kept apart from the migrations, which load only when one is due.

import { VouchError } from "../core/errors/errors.ts";
import type { Db } from "./engine.ts";

/** The ledger format that this program reads and writes: the number of its migrations. */
export const FORMAT = 2;

export async function readFormat(db: Db): Promise<number> {
  const row = await db.selectFrom("ledger_format").select("version").executeTakeFirst();
  return row?.version ?? 0;
}

export function tooNew(what: string, format: number, known = FORMAT): VouchError {
  const message = `This ${what} has format ${format}, and this Vouch knows formats up to ${known}.`;
  return new VouchError("ledger_too_new", message, "Upgrade Vouch, from where you got this one.");
}
