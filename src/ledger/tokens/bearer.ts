import { VouchError } from "../../core/errors/errors.ts";
import { isoTime } from "../../core/input/duration.ts";
import { LENT_PREFIX } from "../../core/operation/lent-token.ts";
import type { ReportedCaller } from "../../core/operation/protocol.ts";
import { ledgerId, requireSameLedger } from "../access/identity.ts";
import type { Authenticator, Principal } from "../context/authenticator.ts";
import type { Context } from "../context/context.ts";
import { Replay } from "./replays.ts";
import { asAgents, hashOf, lentHashOf, rolesOf, type Token } from "./token.ts";

/** What a client sends to a server to authenticate a call. */
export interface Credentials {
  secret: string;
  /** The ledger that the client expects. */
  ledger?: string | undefined;
  /** The idempotency key, which makes a repeated write happen only once. */
  key?: string | undefined;
  /** Whether the secret is that of a sign-in's cookie. */
  isBrowser?: boolean | undefined;
}

function unauthenticated(message: string, kind?: Token["kind"]): VouchError {
  const flag = kind === undefined ? " [--person]" : kind === "person" ? " --person" : "";
  return new VouchError("unauthenticated", message, `An owner makes a new token with: vouch token create NAME${flag}`);
}

/**
 * Finds the live token with this secret, and the stored reply with this key. It is one query, since every call makes
 * it.
 */
export async function findToken(
  { db, now }: Pick<Context, "db" | "now">,
  { secret, ledger }: Credentials,
  purposes: readonly Token["purpose"][],
  replayKey = "",
) {
  const hash = hashOf(secret);
  const token = await db
    .selectFrom("tokens")
    .crossJoin("identity")
    .leftJoin("replays", (join) => join.on("replays.key", "=", replayKey))
    .selectAll("tokens")
    .select(["ledger", "request", "reply"])
    .where((row) => row.or([row("hash", "=", hash), row("lent_hash", "=", hash)]))
    .executeTakeFirst();
  if (ledger !== undefined) requireSameLedger(token?.ledger ?? (await ledgerId(db)), ledger);
  if (!token && secret.startsWith(LENT_PREFIX))
    throw new VouchError(
      "unauthenticated",
      "This ledger does not know the token that your person's lends to agents.",
      "One from an earlier release lends it once they have written with it. Or they connect with an agent's token.",
    );
  if (!token || !purposes.includes(token.purpose)) throw unauthenticated("This ledger does not know that token.");
  const what = token.purpose === "link" ? "sign-in link" : "token";
  if (token.revoked_at !== null)
    throw unauthenticated(`That ${what} has been ${token.purpose === "link" ? "used" : "revoked"}.`, token.kind);
  if (token.expires_at <= now)
    throw unauthenticated(`That ${what} expired at ${isoTime(token.expires_at)}.`, token.kind);
  return token.hash === hash ? token : asAgents(token);
}

/** An agent that was given a person's own token acts as their agent too, and never as the person. */
function principalOf(shown: Token, origin: ReportedCaller): Principal {
  const token = shown.kind === "person" && origin.kind === "agent" ? asAgents(shown) : shown;
  const { id, kind, name, expires_at } = token;
  return {
    caller: { ...origin, kind, name, ...(kind === "person" && { harness: null, session: null, subagent: null }) },
    token: { id, roles: rolesOf(token), expires_at, is_browser: token.purpose === "browser" },
    person: async () => token.person,
  };
}

/** The token is looked up in the call's own transaction, so that no call outlasts its revocation. */
export function bearerAuthenticator(credentials: Credentials, origin: ReportedCaller, request: unknown): Authenticator {
  const { secret, key, isBrowser } = credentials;
  return async (transaction, proceed) => {
    // A page may send a write again after a new sign-in, so its random key alone finds and opens the reply.
    const replay =
      transaction.mode === "write" && key !== undefined ? new Replay(isBrowser ? "" : secret, key) : undefined;
    const {
      request: asked,
      reply: kept,
      ...token
    } = await findToken(transaction, credentials, ["api", "browser"], replay?.key);
    const same = isBrowser ? [token.name, request] : request;
    if (replay && asked !== null && kept !== null) return replay.open(same, { request: asked, reply: kept });
    // A token of format 1 lacks this hash, which only its secret can give.
    const lent_hash = transaction.mode === "write" && token.lent_hash === null && lentHashOf(token, secret);
    if (lent_hash) await transaction.db.updateTable("tokens").set({ lent_hash }).where("id", "=", token.id).execute();
    const reply = await proceed(principalOf(token, origin));
    await replay?.keep(transaction.db, same, reply, transaction.now);
    return reply;
  };
}
