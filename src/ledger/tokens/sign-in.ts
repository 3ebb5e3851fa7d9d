import { DAY, MINUTE } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { EVERY_SPACE } from "../../core/operation/roles.ts";
import type { Identity } from "../access/identity.ts";
import type { Context } from "../context/context.ts";
import { findToken } from "./bearer.ts";
import { issueToken, revoke, rolesOf } from "./token.ts";

// A browser gets a token of its own, which it keeps in a cookie.

type Moment = Pick<Context, "db" | "now">;

const BROWSER_LIFETIME = 30 * DAY;

/**
 * Issues a sign-in link to a caller who reaches the ledger directly. An agent's link is read-only, so that it cannot
 * act as a person.
 */
export async function issueLink(moment: Moment, { name, kind, person, roles }: Identity): Promise<string> {
  const { secret } = await issueToken(moment, {
    purpose: "link",
    name,
    kind,
    person,
    roles: kind === "person" ? roles : { [EVERY_SPACE]: "read-only" },
    creator: actorKey({ kind, name }),
    expires_at: moment.now + LIMITS.signInMinutes * MINUTE,
  });
  return secret;
}

/** Takes a link, which is then used up, or a token. The browser's token expires no later than that token. */
export async function signIn(moment: Moment, shown: string): Promise<{ secret: string; expires_at: number }> {
  const token = await findToken(moment, { secret: shown }, ["link", "api"]);
  const { id, name, kind, person, creator } = token;
  const isLink = token.purpose === "link";
  if (isLink) await revoke(moment, [id]);
  const expires_at = Math.min(moment.now + BROWSER_LIFETIME, isLink ? Number.POSITIVE_INFINITY : token.expires_at);
  const grant = { name, kind, person, creator, roles: rolesOf(token), parent_id: isLink ? null : id, expires_at };
  return { secret: (await issueToken(moment, { ...grant, purpose: "browser" })).secret, expires_at };
}
