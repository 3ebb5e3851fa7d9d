import { VouchError } from "../../core/errors/errors.ts";
import { EVERY_SPACE, isRunner, roleIn, writes } from "../../core/operation/roles.ts";
import type { Context } from "../context/context.ts";

// What a token may change. What it may read is in visibility.ts. A caller without a token has no roles, and may change
// anything.

type Holder = Pick<Context, "token" | "settings">;

function refusal({ settings }: Holder, message: string): VouchError {
  return new VouchError("not_allowed", message, `Ask ${settings.owner} for another. See yours with: vouch whoami`);
}

/** This runs before any write, so that a read-only token learns nothing from the way in which a write would fail. */
export function requireWriter(context: Holder, { isForRunners = false } = {}): void {
  if (isRunner(context.token?.roles)) {
    if (!isForRunners)
      throw refusal(context, "A runner's token only records what `vouch check` and `vouch land` find.");
  } else if (context.token && !Object.values(context.token.roles).some(writes))
    throw refusal(context, "Your token is read-only.");
}

export const isReadOnlySomewhere = ({ token }: Holder): boolean =>
  token !== null && Object.values(token.roles).includes("read-only");

export const isWritable = ({ token }: Holder, space: string): boolean =>
  !token || roleIn(token.roles, space) !== "read-only";

/**
 * A space that the token does not cover is let through. Only the ledger's own upkeep writes there, and a refusal would
 * reveal the space.
 */
export function requireWritable(context: Holder, space: string): void {
  if (!isWritable(context, space)) throw refusal(context, `Your token is read-only in the space ${space}.`);
}

export const writesEverywhere = ({ token }: Holder): boolean => !token || writes(token.roles[EVERY_SPACE]);

/** Requires write access to every space, for a change that belongs to no single one. */
export function requireWritesEverywhere(context: Holder, act: string): void {
  if (!writesEverywhere(context)) throw refusal(context, `Only a member of every space may ${act}.`);
}
