import { existsSync, rmSync } from "node:fs";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Identity } from "../../ledger/access/identity.ts";
import { gitLines } from "../../system/git/git.ts";
import {
  BRANCH_PREFIX,
  type Checkout,
  connectionFile,
  markPlainFolder,
  plainCheckout,
} from "../repository/repository.ts";
import {
  addressOf,
  agentsConnectionFile,
  type Connection,
  parseLedgerUrl,
  readConnection,
  saveConnection,
} from "../workspace/connection.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type BringInput, bring, type OwnLedger } from "./bring.ts";

interface ConnectInput extends BringInput {
  url?: string | undefined;
  token?: string | undefined;
  switch?: boolean | undefined;
  forget?: boolean | undefined;
}

export interface Connected {
  /** The URL without its password. It is null after `--forget`. */
  url: string | null;
  identity: Identity | null;
  dry_run: boolean;
  /** Null where the clone has no ledger of its own. */
  own_ledger: OwnLedger | null;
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
  const last_branch = await lastBranchBefore(workspace, checkout, identity.ledger, known);
  const connection = { ledger: identity.ledger, url, tokens, last_branch };
  const { dry_run = false } = input;
  // The connection is saved first, so that nothing more is written to the clone's own ledger while it is brought.
  if (!dry_run) {
    markPlainFolder(checkout);
    saveConnection(checkout, connection);
  }
  const { own_ledger, notices } = await offerOwnLedger(workspace, checkout, connection, input);
  if (own_ledger?.contents && !own_ledger.brought && !dry_run) {
    const message = `This clone's own ledger has ${own_ledger.contents} that the team's lacks. A person can bring them.`;
    notices.unshift({ code: "LOCAL_LEDGER", message, next: "vouch connect --bring" });
  }
  notices.push(...noticesOn(workspace, connection, identity));
  return { url: withoutPassword(url), identity, dry_run, own_ledger, notices };
}

async function lastBranchBefore({ env }: Workspace, checkout: Checkout, ledger: string, known: Connection | undefined) {
  if (known?.ledger === ledger || !checkout.repository) return known?.last_branch;
  const branches = await gitLines(["for-each-ref", "--format=%(refname)", `refs/heads/${BRANCH_PREFIX}`], {
    cwd: checkout.root,
    env,
  });
  return branches.reduce((last, branch) => Math.max(last, Number(/\/T-(\d+)$/.exec(branch)?.[1] ?? 0)), 0) || undefined;
}

async function offerOwnLedger(
  workspace: Workspace,
  { ledgerFile: file }: Checkout,
  connection: Connection,
  input: BringInput,
): Promise<Reply<Pick<Connected, "own_ledger">>> {
  if (!existsSync(file)) return { own_ledger: null, notices: [] };
  try {
    const team = await workspace.ledgerAt(await addressOf(connection, {}, workspace.caller.kind), connection.ledger);
    const local = await workspace.ledgerAt({ file });
    // A server may be serving this very file.
    if ((await local.call("identify", {}, { rehearse: true })).ledger === connection.ledger)
      return { own_ledger: null, notices: [] };
    const { notices, ...own_ledger } = await bring(workspace, { local, team }, input);
    return { own_ledger, notices };
  } catch (error) {
    if (!(error instanceof VouchError) || input.dry_run) throw error;
    const again =
      "The clone is connected, and its own ledger is unharmed. `vouch connect --bring` brings nothing twice.";
    if (input.bring) throw new VouchError(error.code, error.message, `${error.hint} ${again}`, { cause: error });
    const message = `This clone's own ledger could not be brought. ${error.message} ${error.hint}`;
    return { own_ledger: null, notices: [{ code: "LOCAL_LEDGER", message, next: "vouch connect --bring" }] };
  }
}

function forget({ env }: Workspace, checkout: Checkout, input: ConnectInput): Reply<Connected> {
  if ((input.url ?? input.token) !== undefined || input.bring || input.dry_run)
    throw new VouchError(
      "invalid_input",
      "--forget takes no URL, token or other flag.",
      "Use --switch to move to another ledger.",
    );
  for (const file of [connectionFile, agentsConnectionFile]) rmSync(file(checkout), { force: true });
  const notices = env.VOUCH_URL ? [overridden("VOUCH_URL")] : [];
  return { url: null, identity: null, dry_run: false, own_ledger: null, notices };
}

const withoutPassword = (url: string) => url.replace(/(\/\/[^/:@]*):.*@/, "$1@").replace(/\?.*/, "");

const overridden = (variable: string): Notice => ({
  code: "OVERRIDDEN",
  message: `${variable} is set, and takes precedence over what is kept here.`,
});

function noticesOn({ env }: Workspace, { url, tokens }: Connection, { name }: Identity): Notice[] {
  const notices: Notice[] = [];
  if (env.VOUCH_URL && env.VOUCH_URL.replace(/\/+$/, "") !== url) notices.push(overridden("VOUCH_URL"));
  if (tokens && !tokens.agent)
    notices.push({
      code: "NO_AGENT_TOKEN",
      message: `Agents here will act as ${name}/agent. To give them a name of their own, connect once more with an agent's token.`,
    });
  return notices;
}
