import { existsSync } from "node:fs";
import { projectFacts } from "../checkout/facts/project-checks.ts";
import { inboxOperations } from "../checkout/inbox/index.ts";
import { listen } from "../checkout/inbox/listen.ts";
import { projectSpace } from "../checkout/project/project-space.ts";
import { type Checkout, findCheckout, makeOwnFolder } from "../checkout/repository/repository.ts";
import { identifyCaller } from "../checkout/sessions/identify.ts";
import { findPerson } from "../checkout/sessions/person.ts";
import { workOperations } from "../checkout/work/index.ts";
import { isPostgresUrl, isRemote, readConnection } from "../checkout/workspace/connection.ts";
import { toVouchError, VouchError } from "../core/errors/errors.ts";
import type { Caller } from "../core/operation/caller.ts";
import {
  type ChunkSink,
  type Declaration,
  parseInput,
  type Reply,
  type ResultOf,
} from "../core/operation/operation.ts";
import type { CheckoutCall, ReportedCaller } from "../core/operation/protocol.ts";
import { calculate } from "../core/work/calc.ts";
import type { LedgerClient, LedgerOperationName, StoreLocation } from "../ledger/ledger.ts";
import { answersInParts, loadCheckoutCallParser } from "../ledger/measured.ts";
import { httpOperations, type LedgerOperations, ledgerOperations, publicOperations } from "../ledger/operations.ts";
import { type Credentials, openServedLedger, type ServedLedger } from "../ledger/served-ledger.ts";
import type { Environment } from "../system/environment/environment.ts";
import type { Lazy } from "../util/lazy/lazy.ts";
import { didYouMean, quoted } from "../util/text/text.ts";
import { type Offer, type Relay, requireOffered } from "./mcp-relay.ts";
import { loadOperations, type OperationName } from "./operations.ts";
import { localLocation, resolveFolder, type VouchOptions } from "./workspaces.ts";

// Opens Vouch for a team's server. The server reads no user's path and runs no command. It uses its own checkout only
// to find the ledger, and the names of the project's checks.

export type { Credentials };

/** The operations that anyone with a token may call by name. */
export const hostedOperations = { ...publicOperations, ...httpOperations } satisfies Record<string, Lazy<Declaration>>;

export interface Host extends Omit<ServedLedger, "call" | "callOnOwnConnection" | "link"> {
  /** Makes a call for someone who has no checkout. */
  call<Name extends LedgerOperationName>(
    credentials: Credentials,
    name: Name,
    input: unknown,
    options?: { rehearse?: boolean },
  ): Promise<Reply<ResultOf<LedgerOperations[Name]>>>;
  /** Makes a call for Vouch's own client, which may also report what it measured. */
  callFromCheckout(
    credentials: Credentials,
    name: LedgerOperationName,
    body: unknown,
    protocol: number,
  ): Promise<Reply<object>>;
  /** Like `callFromCheckout`, for an operation that streams its answer in parts. */
  callInParts(
    credentials: Credentials,
    name: LedgerOperationName,
    body: unknown,
    sink: ChunkSink<unknown>,
  ): Promise<Reply<object>>;
  /** Returns the relay for an agent that reaches the server over MCP. */
  relay(credentials: Credentials): Relay;
  /** Makes a one-time code that signs in as whoever started the server. */
  link(): Promise<{ code: string; operator: Caller }>;
}

const NO_CHECKOUT = { harness: null, session: null, subagent: null, machine: null, worktree: null, space: null };

export function hostedOperation(name: string, { withInternal = false } = {}): LedgerOperationName {
  if (Object.hasOwn(withInternal ? ledgerOperations : hostedOperations, name)) return name as LedgerOperationName;
  const hint = didYouMean(name, Object.keys(hostedOperations), "The server may be older than its client.");
  throw new VouchError("not_found", `This server has no operation ${quoted(name)}.`, hint);
}

export async function openHost(options: VouchOptions): Promise<Host> {
  const { env = process.env, clock = Date.now } = options;
  const cwd = resolveFolder(options.cwd ?? ".");
  const checkout = findCheckout(cwd);
  const person = () => findPerson(cwd, checkout?.repository ?? null, env);
  const operations = await loadOperations();
  const location = servedLocation(checkout, cwd, env);
  if (checkout && "file" in location) makeOwnFolder(checkout);
  const { call, callOnOwnConnection, link, ...ledger } = await openServedLedger({ location, clock, person });
  const parseCheckoutCall = await loadCheckoutCallParser();
  const clientFor = (credentials: Credentials, kind: ReportedCaller["kind"]): LedgerClient => ({
    call: (name, input, { rehearse } = {}) =>
      call(credentials, name, { input, rehearse, seat: { kind, ...NO_CHECKOUT } } satisfies CheckoutCall) as never,
  });

  return {
    ...ledger,
    call: (credentials, name, input, options) => clientFor(credentials, "person").call(name, input as never, options),
    callFromCheckout: (credentials, name, body, protocol) =>
      call(credentials, name, { ...parseCheckoutCall(name, body), protocol }),
    async callInParts(credentials, name, body, measured) {
      if (!answersInParts(name))
        throw new VouchError("not_found", `${name} does not answer in parts.`, "Call /operations/NAME.");
      return callOnOwnConnection(credentials, name, { ...parseCheckoutCall(name, body), measured });
    },
    relay: (credentials) => relayTo(clientFor(credentials, "agent"), { operations, offered: RELAYED }),
    async link() {
      const operator = await identifyCaller(
        options,
        env,
        { checkout, space: await projectSpace(checkout), reported: undefined },
        person,
      );
      // A broken vouch.toml must not keep the board from opening. A shared database may be served from any folder, so
      // a folder without checks says nothing about its project.
      const project = await projectFacts({ checkout }).catch(() => undefined);
      const isOwnProject = "file" in location || Boolean(project?.declared.length);
      return { code: await link(operator, isOwnProject ? project : undefined), operator };
    },
  };
}

/** A clone may be connected to the very server that serves its file. */
function servedLocation(checkout: Checkout | null, cwd: string, env: Environment): StoreLocation {
  if (!isRemote(checkout, env)) return localLocation(checkout, cwd, undefined);
  const url = env.VOUCH_URL || readConnection(checkout)?.url || "";
  if (isPostgresUrl(url)) return { postgres: url };
  if (!env.VOUCH_URL && checkout && existsSync(checkout.ledgerFile)) return { file: checkout.ledgerFile };
  throw new VouchError(
    "invalid_config",
    "The ledger here is reached through a server, and `serve` needs the database itself.",
    "Set VOUCH_URL to postgres://USER@HOST/DATABASE, or run it where the ledger's file is.",
  );
}

const RELAYED = [...Object.keys(publicOperations), "listen", "calc"] as OperationName[];

function relayTo(ledger: LedgerClient, offer: Offer): Relay {
  async function call(name: string, input: unknown, signal: AbortSignal | undefined): Promise<Reply<object>> {
    if (name === "listen") return listen({ ledger, signal }, parseInput(inboxOperations.listen, input));
    if (name === "calc") return { ...calculate(parseInput(workOperations.calc, input).expression), notices: [] };
    return ledger.call(name as LedgerOperationName, input as never);
  }
  return {
    ...offer,
    hasCheckout: false,
    call: (name, input, { signal }) =>
      call(requireOffered(name, offer), input, signal).catch((error: unknown) => Promise.reject(toVouchError(error))),
    close: async () => {},
  };
}
