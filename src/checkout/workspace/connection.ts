import { existsSync, readFileSync } from "node:fs";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import type { Caller } from "../../core/operation/caller.ts";
import { isLoopback } from "../../core/operation/protocol.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { type Checkout, connectionFile, makeOwnFolder } from "../repository/repository.ts";

// Reads and saves a clone's connection to a shared ledger.

export interface Connection {
  /** The id of the ledger that the clone belongs to. */
  ledger: string;
  /** Is absent if the URL has only ever come from VOUCH_URL. */
  url?: string | undefined;
  tokens?: Partial<Record<Caller["kind"], string>> | undefined;
  /** The highest id in a worker's branch when the clone came to this ledger. Those branches are of other tasks. */
  last_branch?: number | undefined;
}

export type Address = { postgres: string } | { server: string; token: string };

const OWNER_ONLY = 0o600;

const FORGET = "For a ledger of its own: vouch connect --forget";

/** A worker's sandbox hides the connection, and its agent reads this one, which holds no person's token. */
export const agentsConnectionFile = (checkout: Checkout): string => `${connectionFile(checkout)}.agent`;

function connectionText(checkout: Checkout): string {
  try {
    return readFileSync(connectionFile(checkout), "utf8");
  } catch (error) {
    if (!["EACCES", "EPERM"].includes(systemCode(error))) throw error;
    return readFileSync(agentsConnectionFile(checkout), "utf8");
  }
}

export function readConnection(checkout: Checkout | null): Connection | undefined {
  const file = checkout && connectionFile(checkout);
  if (!checkout || !file || !existsSync(file)) return undefined;
  try {
    const connection = JSON.parse(connectionText(checkout));
    const texts = [connection.ledger, connection.url ?? "", ...Object.values(connection.tokens ?? {})];
    if (texts.every((value) => typeof value === "string")) return connection;
  } catch {
    // The error is reported below without the parser's message, which could quote a token.
  }
  throw new VouchError("invalid_config", `${file} cannot be read.`, `Run vouch connect URL --switch. ${FORGET}`);
}

export function saveConnection(checkout: Checkout, connection: Connection, file = connectionFile(checkout)): void {
  makeOwnFolder(checkout);
  writeAtomically(file, `${JSON.stringify(connection)}\n`, { mode: OWNER_ONLY });
}

/** A clone that has lost its address still counts as remote, so that it does not start an empty ledger. */
export function isRemote(checkout: Checkout | null, env: Environment): boolean {
  if (env.VOUCH_URL) return true;
  if (!checkout || !existsSync(connectionFile(checkout))) return false;
  try {
    return !existsSync(checkout.ledgerFile) || readConnection(checkout)?.url !== undefined;
  } catch {
    return true;
  }
}

export const isPostgresUrl = (url: string): boolean => /^postgres(ql)?:\/\//.test(url);

/** Normalises a URL. No message repeats it, since it may hold a password. */
export function parseLedgerUrl(given: string): string {
  if (isPostgresUrl(given)) return given;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  const refuse = (message: string, hint: string) => new VouchError("invalid_input", message, hint);
  // People paste the address of a page of the board from their browser.
  const page =
    url && /^https?:$/.test(url.protocol) && /^\/(board|graph|talk|notes|search|tasks\/.*)$/.test(url.pathname);
  if (page) throw refuse("That is a page of the board.", `The server's address is ${url.origin}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    throw refuse(
      "That is not the URL of a Vouch server or of PostgreSQL.",
      "VOUCH_URL and `vouch connect` take https://HOST, http://127.0.0.1:PORT or postgres://USER@HOST/DATABASE.",
    );
  if (url.protocol === "http:" && !isLoopback(url.hostname))
    throw refuse("A token would travel unencrypted to that server.", "Use https://, or http:// on loopback.");
  return url.href.replace(/\/+$/, "");
}

export function ledgerUrlOf(connection: Connection | undefined, env: Environment): string {
  const named = env.VOUCH_URL || connection?.url;
  if (!named) {
    const hint = `Set VOUCH_URL again, or keep it with: vouch connect URL. ${FORGET}`;
    throw new VouchError(
      "ledger_unreachable",
      "This clone belongs to a ledger elsewhere, and VOUCH_URL is not set.",
      hint,
    );
  }
  return parseLedgerUrl(named);
}

/** An agent is never given the person's token, but the one that it lends. */
export async function keptToken({ person, agent }: Connection["tokens"] = {}, kind: Caller["kind"]) {
  if (kind === "person") return person ?? agent;
  return agent ?? (person && (await import("../../core/operation/lent-token.ts")).lentToken(person));
}

/** A saved token is sent only to the server that it was saved for. */
export async function addressOf(
  connection: Connection | undefined,
  env: Environment,
  kind: Caller["kind"],
): Promise<Address> {
  const url = ledgerUrlOf(connection, env);
  if (isPostgresUrl(url)) return { postgres: url };
  const kept = url === connection?.url ? connection.tokens : undefined;
  const token = (env.VOUCH_TOKEN || (await keptToken(kept, kind)))?.trim();
  if (token && /^[!-~]{1,200}$/.test(token)) return { server: url, token };
  throw new VouchError(
    "unauthenticated",
    token ? "That is not a token." : `The server at ${url} needs a token.`,
    "Set VOUCH_TOKEN, or keep one with: vouch connect URL --token TOKEN. An owner makes it with: vouch token create NAME",
  );
}
