// The path of every call: it opens a transaction, identifies the caller, runs the operation and adds notices.

import { VouchError } from "../core/errors/errors.ts";
import type { Notice } from "../core/errors/notices.ts";
import type { Caller } from "../core/operation/caller.ts";
import {
  type AnyOperation,
  type InputOf,
  type MeasuredOf,
  parseInput,
  type Reply,
  type ResultOf,
} from "../core/operation/operation.ts";
import { PROTOCOL } from "../core/operation/protocol.ts";
import type { SourceFiles } from "../core/operation/source-files.ts";
import { type Db, openStore, type Store, type StoreLocation } from "../store/store.ts";
import { ledgerId, requireSameLedger } from "./access/identity.ts";
import { labelByDisclosures } from "./access/label.ts";
import { readerOf } from "./access/reader.ts";
import { requireWriter } from "./access/write-access.ts";
import { withPresentIds } from "./bring/former-ids.ts";
import type { Authenticator, Principal } from "./context/authenticator.ts";
import type { Context } from "./context/context.ts";
import { loadSettings, saveSetting } from "./context/settings.ts";
import { deliver } from "./notifications/deliver.ts";
import { type LedgerOperations, ledgerOperations, publicOperations } from "./operations.ts";
import { openSession } from "./sessions/sessions.ts";
import { checkShareOwed } from "./sessions/share-owed.ts";
import { renewClaims } from "./tasks/claims.ts";
import { whatMayBeDue } from "./upkeep.ts";

export type { StoreLocation };

export type LedgerOperationName = keyof LedgerOperations;

export interface CallOptions<Name extends LedgerOperationName> {
  measured?: MeasuredOf<LedgerOperations[Name]>;
  /** Runs a write and rolls it back, to learn whether it would be refused. */
  rehearse?: boolean | undefined;
  /** With this, a call that needs other files of the repository ends in `FilesWanted`. */
  files?: SourceFiles | undefined;
  /** That of a server's client, which may be older than the ledger. */
  protocol?: number;
}

/** A ledger as one caller sees it. Checkout code knows nothing else of where the data is. */
export interface LedgerClient {
  call<Name extends LedgerOperationName>(
    name: Name,
    input: InputOf<LedgerOperations[Name]>,
    options?: CallOptions<Name>,
  ): Promise<Reply<ResultOf<LedgerOperations[Name]>>>;
}

export interface Ledger {
  /** A client that trusts `caller` without a token. With `expected`, a ledger of any other id refuses its calls. */
  as(caller: Caller, expected?: string): LedgerClient;
  through(authenticate: Authenticator): LedgerClient;
  store: Store;
  close(): Promise<void>;
}

export interface LedgerOptions {
  location: StoreLocation;
  clock: () => number;
  /** Names the local person. Agents work for them, and they become the owner of a ledger that has none. */
  person: () => Promise<string>;
  /** Set for a long-lived process that makes many calls at once. */
  isBusy?: boolean;
}

const NOT_SCRUBBED: Notice = {
  code: "NOT_SCRUBBED",
  message:
    "It is erased, but the ledger's file could not be rewritten, so its unused pages may still hold the text. Erase it again (an actor by their new name) when nothing else reads the ledger and the disk has room for a copy.",
};

type Upkeep = (db: Db) => Promise<unknown>;

export async function openLedger({ location, clock, person, isBusy }: LedgerOptions): Promise<Ledger> {
  const store = await openStore(location, { isBusy });

  async function execute(
    authenticate: Authenticator,
    name: LedgerOperationName,
    raw: unknown,
    { measured, rehearse, files, protocol = PROTOCOL }: Omit<CallOptions<never>, "measured"> & { measured?: unknown },
  ) {
    const operation = (await ledgerOperations[name]()) as AnyOperation<Context>;
    const input = parseInput(operation, raw);
    const mode = rehearse || operation.isDryRun?.(input) ? "rehearse" : operation.effect;

    async function perform(
      call: Principal & Pick<Context, "db" | "now" | "settings">,
      upkeep: Upkeep[],
    ): Promise<Reply<object>> {
      const { db, settings } = call;
      const notices: Notice[] = [];
      if (mode !== "read" && settings.owner === null) {
        settings.owner = await call.person();
        await saveSetting(db, "owner", settings.owner);
      }
      const sessionless: Omit<Context, "session"> = {
        ...call,
        reader: await readerOf(call),
        files,
        protocol,
        disclosed: [],
        changed: new Set(),
        tell: (code, message, next) => notices.push({ code, message, ...(next && { next }) }),
        afterwards: (task) => upkeep.push(task),
      };
      if (operation.effect === "write" && !operation.isPersonal) requireWriter(sessionless, operation);
      const isUnseen = operation.isTraceless && call.caller.kind === "person";
      const [session, due, present] = await Promise.all([
        isUnseen ? openSession({ ...sessionless, afterwards() {} }, false) : openSession(sessionless, mode !== "read"),
        whatMayBeDue(sessionless),
        withPresentIds(sessionless, input),
      ]);
      const context = { ...sessionless, session };
      const result = await operation.handler(context, present, measured);
      if (context.changed.size > 0)
        await (await import("./recheck/follow-work.ts")).followChanges(context, [...context.changed]);
      if (due.renewal && !isUnseen && !operation.isWaiting) await renewClaims(context);
      // News goes only into the reply of a public operation, since no other is sure to reach the caller.
      if (name in publicOperations) {
        await checkShareOwed(context, mode !== "read");
        if (due.news && !operation.listsInbox) await deliver(context);
      }
      await labelByDisclosures(context);
      if (mode !== "read") for (const task of upkeep.splice(0)) await task(db);
      return { ...result, notices };
    }

    const { reply, upkeep } = await store.transaction(mode, async (db) => {
      const upkeep: Upkeep[] = [];
      // The clock is read once the lock is held, so that waiting for the lock cannot make a lease look younger than it
      // is.
      const now = clock();
      // Not awaited yet, so that PostgreSQL gets this query and the authenticator's in one round trip.
      const settings = loadSettings(db);
      const proceed = async (principal: Principal) =>
        perform({ ...principal, db, now, settings: await settings }, upkeep);
      const [reply] = await Promise.all([authenticate({ db, now, mode }, proceed), settings]);
      return { reply, upkeep };
    });
    if (upkeep.length > 0) await tryUpkeep(upkeep);
    if (operation.scrubs && mode === "write" && (await store.file?.scrub().catch(() => false)) === false)
      reply.notices.push(NOT_SCRUBBED);
    return reply;
  }

  async function tryUpkeep(upkeep: Upkeep[]): Promise<void> {
    try {
      await store.transaction("write", async (db) => {
        for (const task of upkeep) await task(db);
      });
    } catch (error) {
      // The read has succeeded, so this failure is dropped. A ledger that cannot be written says so at the next write.
      if (!(error instanceof VouchError)) throw error;
    }
  }

  const through = (authenticate: Authenticator): LedgerClient => ({
    call: (name, input, options = {}) => execute(authenticate, name, input, options) as never,
  });

  return {
    as: (caller, expected) =>
      through(async ({ db }, proceed) => {
        if (expected !== undefined) requireSameLedger(await ledgerId(db), expected);
        return proceed({ caller, token: null, person });
      }),
    through,
    store,
    close: () => store.close(),
  };
}
