import { existsSync, rmSync } from "node:fs";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Identity } from "../../ledger/access/identity.ts";
import { type Checkout, connectionFile, markPlainFolder, plainCheckout } from "../repository/repository.ts";
import {
  addressOf,
  agentsConnectionFile,
  type Connection,
  parseLedgerUrl,
  readConnection,
  saveConnection,
} from "../workspace/connection.ts";
import type { Workspace } from "../workspace/workspace.ts";

interface ConnectInput {
  url?: string | undefined;
  token?: string | undefined;
  switch?: boolean | undefined;
  forget?: boolean | undefined;
}

export interface Connected {
  /** The URL without its password. It is null after `--forget`. */
  url: string | null;
  identity: Identity | null;
}

/** Saves an address and a token for the clone, after checking that the ledger there accepts them. */
export async function connect(workspace: Workspace, input: ConnectInput): Promise<Reply<Connected>> {
  const checkout = workspace.checkout ?? plainCheckout(workspace.cwd);
  if (input.forget) return forget(workspace, checkout, input);

  const known = input.switch ? undefined : readConnection(checkout);
  const given = input.url ?? (workspace.env.VOUCH_URL || known?.url);
  if (!given) throw new VouchError("invalid_input", "Say where the ledger is.", "vouch connect https://HOST --token -");
  const url = parseLedgerUrl(given);
  const env = { VOUCH_URL: url, VOUCH_TOKEN: input.token ?? workspace.env.VOUCH_TOKEN };
  const address = await addressOf(known, env, workspace.caller.kind);
  const { notices: _, ...identity } = await workspace.probe(address, known?.ledger);

  const kept = url === known?.url ? known.tokens : undefined;
  const tokens = "token" in address ? { ...kept, [identity.kind]: address.token } : undefined;
  const connection = { ledger: identity.ledger, url, tokens };
  markPlainFolder(checkout);
  saveConnection(checkout, connection);
  return { url: withoutPassword(url), identity, notices: noticesOn(workspace, checkout, connection, identity) };
}

function forget({ env }: Workspace, checkout: Checkout, { url, token }: ConnectInput): Reply<Connected> {
  if ((url ?? token) !== undefined)
    throw new VouchError("invalid_input", "--forget takes no URL or token.", "Use --switch to move to another ledger.");
  for (const file of [connectionFile, agentsConnectionFile]) rmSync(file(checkout), { force: true });
  return { url: null, identity: null, notices: env.VOUCH_URL ? [overridden("VOUCH_URL")] : [] };
}

const withoutPassword = (url: string) => url.replace(/(\/\/[^/:@]*):.*@/, "$1@").replace(/\?.*/, "");

const overridden = (variable: string): Notice => ({
  code: "OVERRIDDEN",
  message: `${variable} is set, and takes precedence over what is kept here.`,
});

function noticesOn({ env }: Workspace, checkout: Checkout, { url, tokens }: Connection, { name }: Identity): Notice[] {
  const notices: Notice[] = [];
  if (env.VOUCH_URL && env.VOUCH_URL.replace(/\/+$/, "") !== url) notices.push(overridden("VOUCH_URL"));
  if (existsSync(checkout.ledgerFile))
    notices.push({
      code: "LOCAL_LEDGER",
      message: "This clone's own ledger is kept, and no longer opened directly. Its tasks are not moved to the other.",
    });
  if (tokens && !tokens.agent)
    notices.push({
      code: "NO_AGENT_TOKEN",
      message: `Agents here will act as ${name}/agent. To give them a name of their own, connect once more with an agent's token.`,
    });
  return notices;
}
