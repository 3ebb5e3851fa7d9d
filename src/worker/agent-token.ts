import {
  addressOf,
  agentsConnectionFile,
  keptToken,
  readConnection,
  saveConnection,
} from "../checkout/workspace/connection.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { lentToken } from "../core/operation/lent-token.ts";

/**
 * Gives the agent a way to a shared ledger that holds no person's token. Returns the token for its environment, if the
 * worker had its own from there.
 */
export async function connectAgent({ checkout, env, isRemote, probe }: Workspace): Promise<string | undefined> {
  const connection = readConnection(checkout);
  const address = isRemote ? await addressOf(connection, env, "agent") : undefined;
  const identity = address && (await probe(address, connection?.ledger));
  // A clone that has only VOUCH_URL gets its connection with the first call.
  const known = connection ?? (identity && { ledger: identity.ledger });
  if (checkout && known) {
    const agent = await keptToken(connection?.tokens, "agent");
    saveConnection(checkout, { ...known, tokens: agent ? { agent } : undefined }, agentsConnectionFile(checkout));
  }
  if (!env.VOUCH_TOKEN || !address || !("token" in address)) return undefined;
  return identity?.kind === "person" ? lentToken(address.token) : address.token;
}
