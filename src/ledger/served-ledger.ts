// The path of a call that comes through a server, with a token.

import { VouchError } from "../core/errors/errors.ts";
import type { ProjectChecks } from "../core/measurement/task-facts.ts";
import type { Caller } from "../core/operation/caller.ts";
import type { Reply } from "../core/operation/operation.ts";
import type { CheckoutCall } from "../core/operation/protocol.ts";
import { SecretMask } from "../core/secrets/secrets.ts";
import type { Db } from "../store/store.ts";
import { ledgerId } from "./access/identity.ts";
import { forgetOldParts } from "./bring/parts.ts";
import { filteringSecrets } from "./filter-secrets.ts";
import { type Ledger, type LedgerOperationName, type LedgerOptions, openLedger } from "./ledger.ts";
import { bearerAuthenticator, type Credentials, findToken } from "./tokens/bearer.ts";
import { forgetOldReplays } from "./tokens/replays.ts";
import { issueLink, signIn } from "./tokens/sign-in.ts";
import { revoke } from "./tokens/token.ts";

export type { Credentials };

/** A ledger as a server holds it, where every call must show a token. */
export interface ServedLedger {
  call(credentials: Credentials, name: LedgerOperationName, call: CheckoutCall): Promise<Reply<object>>;
  /** Makes a long read on a connection of its own, so that no other call waits for it or for its client. */
  callOnOwnConnection: ServedLedger["call"];
  /** Refuses bad credentials as a call would, and writes nothing. */
  authenticate(credentials: Credentials): Promise<void>;
  /** The code for one sign-in as `operator`, who has reached the ledger directly. */
  link(operator: Caller, project?: ProjectChecks): Promise<string>;
  signIn(secret: string): Promise<{ secret: string; expires_at: number }>;
  signOut(secret: string): Promise<void>;
  /** Reads the ledger's id anew each time, so it also shows that the ledger can be reached. */
  id(): Promise<string>;
  tidy(): Promise<void>;
  /** Calls `listener` after writes by anyone. Returns the function that ends that. */
  watch(listener: () => void): () => Promise<void>;
  close(): Promise<void>;
}

const OWN_CONNECTIONS = 2;

/** A server leaves its own variables out, or a caller could test guesses at them. */
const byForm = async () => new SecretMask();

export async function openServedLedger(options: LedgerOptions): Promise<ServedLedger> {
  const ledger = await openLedger({ ...options, isBusy: true });
  const { store } = ledger;
  const within = <T>(mode: "read" | "write", work: (moment: { db: Db; now: number }) => Promise<T>) =>
    store.transaction(mode, (db) => work({ db, now: options.clock() }));

  const callOn =
    (opened: Ledger): ServedLedger["call"] =>
    (credentials, name, { input, seat, ...measurements }) =>
      filteringSecrets(opened.through(bearerAuthenticator(credentials, seat, [name, input])), byForm).call(
        name,
        input as never,
        measurements as never,
      ) as Promise<Reply<object>>;
  let ownConnections = 0;

  return {
    call: callOn(ledger),
    async callOnOwnConnection(...call) {
      if (ownConnections >= OWN_CONNECTIONS)
        throw new VouchError(
          "rate_limited",
          `This server is making ${OWN_CONNECTIONS} exports already.`,
          "Try again soon.",
        );
      ownConnections++;
      try {
        const own = await openLedger(options);
        return await callOn(own)(...call).finally(own.close);
      } finally {
        ownConnections--;
      }
    },
    authenticate: (credentials) =>
      within("read", async (moment) => {
        await findToken(moment, credentials, ["api", "browser"]);
      }),
    async link(operator, project) {
      const own = ledger.as(operator);
      await own.call("establish_ledger", {}, { measured: project });
      const identity = await own.call("identify", {});
      return within("write", (moment) => issueLink(moment, identity));
    },
    async signIn(secret) {
      // The token is first checked in a read, so that a stranger cannot keep the write lock busy.
      await within("read", (moment) => findToken(moment, { secret }, ["link", "api"]));
      return within("write", (moment) => signIn(moment, secret));
    },
    async signOut(secret) {
      const { id } = await within("read", (moment) => findToken(moment, { secret }, ["browser"]));
      await within("write", (moment) => revoke(moment, [id]));
    },
    id: () => within("read", ({ db }) => ledgerId(db)),
    tidy: () =>
      within("write", async ({ db, now }) => {
        await forgetOldReplays(db, now);
        await forgetOldParts(db, now);
      }),
    watch: store.watch,
    close: ledger.close,
  };
}
