// A ledger can be larger than a request, so its rows arrive as parts of one text. Nothing reads them until all are there.

import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { DAY } from "../../core/input/duration.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";
import { count, hash } from "../../core/input/measured-fields.ts";
import { PART_LENGTH } from "../../core/operation/protocol.ts";
import type { Db } from "../../store/store.ts";
import { requirePerson } from "../access/permissions.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import type { PackedRow } from "./rows.ts";

export const requireBringer = (context: Context): void => requirePerson(context, "bring a clone's own ledger");

export async function forgetOldParts(db: Db, now: number): Promise<void> {
  await db
    .deleteFrom("parts")
    .where("at", "<", now - DAY)
    .execute();
}

export async function forgetOwnParts({ db, caller }: Context): Promise<void> {
  await db.deleteFrom("parts").where("sender", "=", caller.name).execute();
}

export const storePart = defineOperation({
  summary: "Keep one part of a ledger that is being brought",
  effect: "write",
  input: () => z.strictObject({ attempt: hash, number: count }),
  async handler(context, { attempt, number }, measured: { part: string } | undefined) {
    const { db, caller, now } = context;
    const { part } = requireMeasured(measured);
    requireBringer(context);
    if (number * PART_LENGTH + part.length > LIMITS.broughtLength) throw tooLarge();
    // A new attempt replaces the last, which bounds what one person can leave here.
    if (number === 0) await Promise.all([forgetOwnParts(context), forgetOldParts(db, now)]);
    await db
      .insertInto("parts")
      .values({ sender: caller.name, attempt, number, text: part, at: now })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return {};
  },
});

export const tooLarge = () =>
  new VouchError(
    "too_large",
    `A ledger that is brought can have ${LIMITS.broughtRows.toLocaleString("en")} rows and ${LIMITS.broughtLength / MIB} MiB.`,
    "Restore its export into an empty database, or import what `vouch export --format csv` writes.",
  );

export async function* rowsInParts({ db, caller }: Context, attempt: string, parts: number): AsyncGenerator<PackedRow> {
  const own = db.selectFrom("parts").select("text").where("sender", "=", caller.name).where("attempt", "=", attempt);
  let rest = "";
  for (let number = 0; number < parts; number++) {
    const part = await own.where("number", "=", number).executeTakeFirst();
    if (!part) throw new VouchError("conflict", "Another attempt has replaced this one.", "Run the command again.");
    const lines = (rest + part.text).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
