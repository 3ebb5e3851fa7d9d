import { VouchError } from "../../core/errors/errors.ts";
import { EVERY_SPACE, roleIn, writes } from "../../core/operation/roles.ts";
import type { Context } from "../context/context.ts";

// What a token may change. What it may read is in visibility.ts. A caller without one has no roles, and may do all.

type Holder = Pick<Context, "token" | "settings">;

function refusal({ settings }: Holder, message: string): VouchError {
  return new VouchError("not_allowed", message, `Ask ${settings.owner} for another. See yours with: vouch whoami`);
}

/** Before any write, so that a token which may change nothing learns nothing from how a write fails. */
export function requireWriter(context: Holder): void {
  if (context.token && !Object.values(context.token.roles).some(writes))
    throw refusal(context, "Your token is read-only.");
}

export const isReadOnlySomewhere = ({ token }: Holder): boolean =>
  token !== null && Object.values(token.roles).includes("read-only");

/** A space that the token does not cover is reached only as the ledger keeps it in order, and a refusal would betray it. */
export function requireWritable(context: Holder, space: string): void {
  if (context.token && roleIn(context.token.roles, space) === "read-only")
    throw refusal(context, `Your token is read-only in the space ${space}.`);
}

export const writesEverywhere = ({ token }: Holder): boolean => !token || writes(token.roles[EVERY_SPACE]);

/** For what belongs to no one space. */
export function requireWritesEverywhere(context: Holder, act: string): void {
  if (!writesEverywhere(context)) throw refusal(context, `Only a member of every space may ${act}.`);
}
