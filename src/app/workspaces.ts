import { existsSync, realpathSync, statSync } from "node:fs";
import { withSourceFiles } from "../checkout/facts/with-source-files.ts";
import { projectSpace } from "../checkout/project/project-space.ts";
import {
  type Checkout,
  findCheckout,
  isSetUp,
  makeOwnFolder,
  plainCheckout,
} from "../checkout/repository/repository.ts";
import { type IdentityOptions, identifyCaller } from "../checkout/sessions/identify.ts";
import { findPerson } from "../checkout/sessions/person.ts";
import type { HarnessIdentity } from "../checkout/sessions/worktree-records.ts";
import {
  type Address,
  addressOf,
  isPostgresUrl,
  isRemote,
  ledgerUrlOf,
  readConnection,
  saveConnection,
} from "../checkout/workspace/connection.ts";
import type { CallControls, Workspace } from "../checkout/workspace/workspace.ts";
import { VouchError } from "../core/errors/errors.ts";
import { filteringSecrets } from "../ledger/filter-secrets.ts";
import type { Ledger, LedgerClient, LedgerOptions, StoreLocation } from "../ledger/ledger.ts";
import { type Environment, withUpperCasePath } from "../system/environment/environment.ts";
import { unlessDiskFails } from "../system/files/files.ts";
import { once } from "../util/lazy/lazy.ts";

export interface VouchOptions extends IdentityOptions {
  /** A folder in the project. Default: the process's own. */
  cwd?: string | undefined;
  /** For the caller's identity, `VOUCH_URL`, git and the checks. Default: the process's own. */
  env?: Environment | undefined;
  clock?: (() => number) | undefined;
}

/** Who makes one call and from where, in addition to the options. */
export interface CallOrigin {
  cwd?: string | undefined;
  as?: string | undefined;
  session?: string | undefined;
  /** Is true for a caller that is not in any worktree yet. */
  hasNoWorktree?: boolean | undefined;
  reported?: HarnessIdentity | undefined;
  /**
   * Where the call may create a ledger. The default is nowhere, so that a stray command leaves no trace. A dry run gets
   * a ledger in memory for the same reason.
   */
  creates?: "anywhere" | "in-repository" | "in-memory" | undefined;
  controls?: CallControls | undefined;
}

const IN_MEMORY = ":memory:";

/** Most hook calls never reach the ledger, so they do not load it. */
const openLedger = async (options: LedgerOptions) => (await import("../ledger/ledger.ts")).openLedger(options);

export interface Workspaces {
  enter(origin: CallOrigin): Promise<Workspace>;
  close(): Promise<void>;
}

/** Joins checkouts to their ledgers. Each ledger is opened by the first call to it. */
export function openWorkspaces(options: VouchOptions, { isHurried = false } = {}): Workspaces {
  const { clock = Date.now } = options;
  const env = withUpperCasePath(options.env ?? process.env);
  const ledgers = new Map<string, Promise<Ledger>>();

  function ledgerAt(location: StoreLocation, person: () => Promise<string>): Promise<Ledger> {
    const key = JSON.stringify(location);
    const ledger =
      ledgers.get(key) ??
      openLedger({ location, clock, person }).catch((error: unknown) => {
        ledgers.delete(key);
        throw error;
      });
    ledgers.set(key, ledger);
    return ledger;
  }

  const workspaces: Workspaces = {
    async enter({ reported, creates, controls, ...origin }) {
      const cwd = resolveFolder(origin.cwd ?? options.cwd ?? ".");
      const checkout = findCheckout(cwd);
      const person = () => findPerson(cwd, checkout?.repository ?? null, env);
      const identity = { ...options, as: options.as ?? origin.as, session: origin.session ?? options.session };
      const caller = await identifyCaller(
        identity,
        env,
        { checkout, space: await projectSpace(checkout), reported },
        person,
      );
      if (origin.hasNoWorktree) caller.worktree = null;

      async function clientAt(address: Address | StoreLocation, expected?: string, as = caller): Promise<LedgerClient> {
        if (!("server" in address)) return (await ledgerAt(address, person)).as(as, expected);
        return (await import("../remote/remote-ledger.ts")).remoteLedger({ ...address, expected, isHurried }, as);
      }
      const probe: Workspace["probe"] = async (address, expected) => {
        if (!("server" in address)) return (await clientAt(address, expected)).call("identify", {});
        // The token's holder may not be the caller, so this call is rolled back and leaves no session behind.
        const holder = await clientAt(address, expected, { ...caller, kind: "person", space: null });
        return holder.call("identify", {}, { rehearse: true });
      };
      /** A clone belongs to the first ledger that it reaches. */
      async function remoteClient(): Promise<LedgerClient> {
        const connection = readConnection(checkout);
        const address = await addressOf(connection, env, caller.kind);
        if (connection || !checkout) return clientAt(address, connection?.ledger);
        const { ledger } = await probe(address, undefined);
        unlessDiskFails(() => saveConnection(checkout, { ledger }));
        return clientAt(address, ledger);
      }

      const local = isRemote(checkout, env) ? undefined : localLocation(checkout, cwd, creates);
      const keepPrivate = once(() => {
        if (local ? local.file !== IN_MEMORY : checkout) makeOwnFolder(checkout ?? plainCheckout(cwd));
      });
      /** A backup that has been put in the ledger's place still carries kept content. */
      async function unpackIfBackup(location: { file: string }): Promise<void> {
        if (await (await ledgerAt(location, person)).store.file?.carriesContent())
          await (await import("../checkout/content-upkeep/carry.ts")).unpackBackup(workspace, location.file);
      }
      let calls = 0;
      const call: LedgerClient["call"] = async (...args) => {
        keepPrivate();
        const reply = await (await (local ? clientAt(local) : remoteClient())).call(...args);
        if (local && ++calls === 1) await unpackIfBackup(local);
        return reply;
      };
      const withCarried: Workspace["withCarried"] = async (file, use) =>
        (await import("../store/carried-table.ts")).withCarriedTable(file, use);
      const withCopy: Workspace["withCopy"] = async (file, id, use) => {
        const copy = await openLedger({ location: { file }, clock, person });
        return use(copy.as(caller, id)).finally(copy.close);
      };
      const enter: Workspace["enter"] = (other) => workspaces.enter({ ...other, controls });
      const secrets = async () => (await import("../system/environment/secrets.ts")).secretMask(env, checkout?.root);
      const ledger = withSourceFiles(filteringSecrets({ call }, secrets), checkout, env);
      const copyLedger = local && (async (path: string) => (await ledgerAt(local, person)).store.file?.copyTo(path));
      const isServed = () => !local && !isPostgresUrl(ledgerUrlOf(readConnection(checkout), env));
      const workspace: Workspace = {
        ...controls,
        clock,
        cwd,
        env,
        caller,
        checkout,
        ledger,
        secrets,
        copyLedger,
        withCopy,
        withCarried,
        isRemote: !local,
        isServed,
        probe,
        ledgerAt: async (place, expected) => filteringSecrets(await clientAt(place, expected), secrets),
        enter,
      };
      return workspace;
    },
    async close() {
      const closing = [...ledgers.values()];
      ledgers.clear();
      for (const ledger of closing) await (await ledger.catch(() => undefined))?.close();
    },
  };
  return workspaces;
}

export function resolveFolder(folder: string): string {
  const refuse = (message: string, cause?: unknown) =>
    new VouchError("no_repository", message, "Go to the project's folder.", { cause });
  let real: string;
  try {
    real = realpathSync.native(folder);
  } catch (error) {
    throw refuse(
      folder === "." ? "The current folder no longer exists." : `The folder ${folder} does not exist.`,
      error,
    );
  }
  if (folder !== "." && !statSync(real).isDirectory()) throw refuse(`${folder} is not a folder.`);
  return real;
}

export function localLocation(
  checkout: Checkout | null,
  cwd: string,
  creates: CallOrigin["creates"],
): { file: string } {
  if (creates === "anywhere") return { file: (checkout ?? plainCheckout(cwd)).ledgerFile };
  if (!checkout) {
    const hint = "Go to the project's folder. To keep tasks here instead, run: vouch init";
    throw new VouchError("no_repository", "This is not a git repository, and it has no ledger.", hint);
  }
  if (creates === "in-memory" && !existsSync(checkout.ledgerFile)) return { file: IN_MEMORY };
  if (creates || isSetUp(checkout)) return { file: checkout.ledgerFile };
  throw new VouchError("no_ledger", "Vouch is not set up in this repository.", "Set it up with: vouch init");
}
