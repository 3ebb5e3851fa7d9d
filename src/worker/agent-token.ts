import { addressOf, agentsConnectionFile, readConnection, saveConnection } from "../checkout/workspace/connection.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { lentToken } from "../core/operation/lent-token.ts";

/**
 * Gives the agent a way to a shared ledger that holds no person's token. Returns the token for its environment, if the
 * worker had its own from there.
 */
export async function connectAgent({ checkout, env, isRemote, probe }: Workspace): Promise<string | undefined> {
  const connection = readConnection(checkout);
  const address = isRemote ? await addressOf(connection, env, "agent") : undefined;
  let agent = address && "token" in address ? address.token : undefined;
  if (address && agent && (await probe(address, connection?.ledger)).kind === "person") agent = lentToken(agent);
  if (checkout && connection) {
    const tokens = agent && !env.VOUCH_URL ? { agent } : undefined;
    saveConnection(checkout, { ...connection, tokens }, agentsConnectionFile(checkout));
  }
  return env.VOUCH_TOKEN || env.VOUCH_URL ? agent : undefined;
}
