import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { isoTime } from "../../core/input/duration.ts";
import type { Caller } from "../../core/operation/caller.ts";
import { EVERY_SPACE, type Roles } from "../../core/operation/roles.ts";
import type { Db } from "../../store/store.ts";
import { defineOperation } from "../context/context.ts";
import { isOwner } from "./permissions.ts";

// Which ledger this is, and who it takes the caller to be.

export async function ledgerId(db: Db): Promise<string> {
  return (await db.selectFrom("identity").select("ledger").executeTakeFirstOrThrow()).ledger;
}

export function requireSameLedger(actual: string, expected: string): void {
  if (actual === expected) return;
  throw new VouchError(
    "wrong_ledger",
    "That address holds another ledger than the one that this clone belongs to.",
    "Check VOUCH_URL. To move the clone to that ledger on purpose: vouch connect URL --switch",
  );
}

export interface Identity {
  name: string;
  kind: Caller["kind"];
  /** The caller, or the person whom the calling agent works for. */
  person: string;
  roles: Roles;
  /** When the caller's token expires. Null where the ledger is reached directly. */
  expires_at: string | null;
  ledger: string;
  owner: string | null;
}

export const whoami = defineOperation({
  summary: "Say whom the ledger takes you for, and what you may do in it",
  effect: "read",
  input: () => z.strictObject({}),
  async handler(context): Promise<Identity> {
    const { db, caller, token, settings } = context;
    return {
      name: caller.name,
      kind: caller.kind,
      person: caller.kind === "person" ? caller.name : await context.person(),
      roles: token?.roles ?? { [EVERY_SPACE]: isOwner(context) ? "owner" : "member" },
      expires_at: token && isoTime(token.expires_at),
      ledger: await ledgerId(db),
      owner: settings.owner,
    };
  },
});
