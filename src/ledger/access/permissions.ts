import { VouchError } from "../../core/errors/errors.ts";
import { EVERY_SPACE } from "../../core/operation/roles.ts";
import type { Context } from "../context/context.ts";

// What only a person or the ledger's owner may do.

export const notAllowed = (message: string, hint: string) => new VouchError("not_allowed", message, hint);

export const isPerson = ({ caller }: Context): boolean => caller.kind === "person";

export function isOwner(context: Context): boolean {
  const { caller, token, settings } = context;
  return isPerson(context) && (token ? token.roles[EVERY_SPACE] === "owner" : caller.name === settings.owner);
}

export function requireOwner(context: Context, act?: string): void {
  const { owner } = context.settings;
  if (isOwner(context)) return;
  if (context.token)
    throw notAllowed(
      `Only an owner of every space may ${act ?? "change the ledger's settings"}.`,
      `Ask ${owner} to run this.`,
    );
  throw notAllowed(
    `Only the ledger's owner, ${owner}, may ${act ?? "change its settings"}.`,
    isPerson(context)
      ? `You are ${context.caller.name}, by git's user.name. The owner can hand over with: vouch config set owner NAME`
      : `Ask ${owner} to run this in their own terminal.`,
  );
}

export function requirePerson(context: Context, act: string): void {
  if (!isPerson(context))
    throw notAllowed(`Only a person may ${act}.`, "Ask a person to run this in their own terminal.");
}
