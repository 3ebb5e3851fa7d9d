import * as z from "zod/mini";
import { hash } from "../../core/input/measured-fields.ts";
import { refOf } from "../../core/input/refs.ts";
import type { Row } from "../../store/store.ts";
import { visibleEntries } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { groupsOf } from "../context/settings.ts";
import type { Grants } from "./pack.ts";

/** The id of the ledger that rows come from, which only those who hold it know, and when its first entry was made. */
export const sourceFields = () => ({ ledger: hash, since: z.optional(z.int()) });

export interface SourceLedger {
  ledger: string;
  since?: number | undefined;
}

export interface Earlier extends Pick<Row<"former_ids">, "old_ref" | "made_at" | "ref"> {
  revision: number | null;
}

/** What has come from that ledger before: by being brought, or under its own id by a restore of that ledger's export. */
export async function broughtFrom(context: Context, { ledger, since = 0 }: SourceLedger): Promise<Earlier[]> {
  const { db } = context;
  const ids = db.selectFrom("former_ids").where("ledger", "=", ledger);
  const brought = await ids.select(["old_ref", "made_at", "revision", "ref"]).execute();
  const { restored_from } = await db.selectFrom("identity").selectAll().executeTakeFirstOrThrow();
  const entries = visibleEntries(context).select(["type", "number", "at"]).where("type", "!=", "session");
  if (restored_from === null || !(await entries.where("at", "=", since).limit(1).executeTakeFirst())) return brought;
  const restored = (await entries.execute()).map((entry) => {
    return { old_ref: refOf(entry), made_at: entry.at, revision: null, ref: refOf(entry) };
  });
  return [...restored, ...brought];
}

export const planBringing = defineOperation({
  summary: "Say what has been brought from a ledger, and what the caller may read here",
  effect: "read",
  input: () => z.strictObject(sourceFields()),
  async handler(context, source) {
    const { caller, reader, settings } = context;
    const othersIn = (group: string) => settings[`groups.${group}`]?.filter((name) => name !== caller.name) ?? [];
    const groups = Object.fromEntries(groupsOf(settings, caller.name).map((group) => [group, othersIn(group)]));
    const grants: Grants = { clearance: reader.clearance, groups };
    return { grants, earlier: await broughtFrom(context, source) };
  },
});
