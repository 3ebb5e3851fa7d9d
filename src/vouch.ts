import { realpathSync } from "node:fs";
import type { Environment } from "./checkout/git.ts";
import { type IdentityOptions, identify } from "./checkout/identity.ts";
import { type Checkout, findCheckout, isSetUp, plainCheckout } from "./checkout/locate.ts";
import { measuredCalls } from "./checkout/measured-calls.ts";
import { checkoutOperations } from "./checkout/operations.ts";
import { findPerson } from "./checkout/person.ts";
import { projectSpace } from "./checkout/project/space.ts";
import { withFiles } from "./checkout/with-files.ts";
import type { CallControls, Workspace } from "./checkout/workspace.ts";
import { toVouchError, VouchError } from "./core/errors.ts";
import { type AnyOperation, type InputOf, parseInput, type Reply, type ResultOf } from "./core/operation.ts";
import { didYouMean, quoted } from "./core/text.ts";
import { type Ledger, type LedgerClient, openLedger, type StoreLocation } from "./ledger/ledger.ts";
import { publicOperations } from "./ledger/operations.ts";

/** Every operation that an interface may offer. */
export const operations = { ...publicOperations, ...checkoutOperations };

export type OperationName = keyof typeof operations;
export type Input<Name extends OperationName> = InputOf<(typeof operations)[Name]>;
export type Output<Name extends OperationName> = Reply<ResultOf<(typeof operations)[Name]>>;

export interface VouchOptions extends IdentityOptions {
  /** A folder in the project. Default: the process's own. */
  cwd?: string | undefined;
  /** For the caller's identity, `VOUCH_URL`, git and the checks. Default: the process's own. */
  env?: Environment | undefined;
  clock?: (() => number) | undefined;
}

export interface Vouch {
  /** Runs one operation. It rejects only with a `VouchError`. */
  call<Name extends OperationName>(name: Name, input: Input<Name>, controls?: CallControls): Promise<Output<Name>>;
  close(): Promise<void>;
}

/** Opens the project's ledger for one caller. Nothing is read or created before the first call. */
export function openVouch(options: VouchOptions = {}): Vouch {
  const { env = process.env, clock = Date.now } = options;
  let opened: Promise<Ledger> | undefined;

  async function enter(name: OperationName, controls: CallControls): Promise<Workspace> {
    const cwd = resolveFolder(options.cwd ?? ".");
    const checkout = findCheckout(cwd);
    const person = () => findPerson(cwd, checkout?.repository ?? null, env);
    const caller = await identify(
      options,
      env,
      { worktree: checkout?.root ?? null, space: await projectSpace(checkout) },
      person,
    );
    const location = env.VOUCH_URL ? remoteLocation(env.VOUCH_URL) : localLocation(name, checkout, cwd);
    const call: LedgerClient["call"] = async (...args) => {
      opened ??= openLedger({ location, clock, person }).catch((error: unknown) => {
        opened = undefined;
        throw error;
      });
      return (await opened).as(caller).call(...args);
    };
    return { ...controls, cwd, env, caller, checkout, ledger: withFiles({ call }, checkout, env) };
  }

  async function dispatch(name: OperationName, given: unknown, controls: CallControls): Promise<object> {
    if (!Object.hasOwn(operations, name)) {
      throw new VouchError(
        "invalid_input",
        `There is no operation ${quoted(String(name))}.`,
        didYouMean(String(name), Object.keys(operations)),
      );
    }
    const input = parseInput<never>(operations[name] as never, given ?? {});
    const workspace = await enter(name, controls);
    if (isCheckoutOperation(name))
      return (checkoutOperations[name] as AnyOperation<Workspace>).handler(workspace, input, undefined);
    return measuredCalls[name]?.(workspace, input) ?? workspace.ledger.call(name, input);
  }

  return {
    call: (name, input, controls = {}) =>
      dispatch(name, input, controls)
        .then(withoutRepeats)
        .catch((error: unknown) => Promise.reject(toVouchError(error))) as never,
    async close() {
      const closing = opened;
      opened = undefined;
      await (await closing?.catch(() => undefined))?.close();
    },
  };
}

/** An operation may call the ledger several times, and be reminded each time. */
function withoutRepeats(reply: object): object {
  const { notices } = reply as Reply<object>;
  return { ...reply, notices: [...new Map(notices.map((notice) => [notice.message, notice])).values()] };
}

const isCheckoutOperation = (name: OperationName): name is keyof typeof checkoutOperations =>
  name in checkoutOperations;

function resolveFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch (error) {
    const message = folder === "." ? "The current folder no longer exists." : `The folder ${folder} does not exist.`;
    throw new VouchError("no_repository", message, "Go to the project's folder.", { cause: error });
  }
}

function remoteLocation(url: string): StoreLocation {
  if (/^postgres(ql)?:\/\//.test(url)) return { postgres: url };
  // The value may hold a password, so it is not repeated.
  throw new VouchError(
    "invalid_input",
    "VOUCH_URL is not a PostgreSQL URL.",
    "Use postgres://USER@HOST/DATABASE, or unset it for the local ledger.",
  );
}

/** Only `init` and filing a task bring a ledger into being, so that a stray command leaves no trace. */
function localLocation(name: OperationName, checkout: Checkout | null, cwd: string): StoreLocation {
  // `calc` never opens it.
  if (name === "init" || name === "calc") return { file: (checkout ?? plainCheckout(cwd)).ledgerFile };
  if (!checkout) {
    const hint = "Go to the project's folder. To keep tasks here instead, run: vouch init";
    throw new VouchError("no_repository", "This is not a git repository, and it has no ledger.", hint);
  }
  if (name === "create_task" || isSetUp(checkout)) return { file: checkout.ledgerFile };
  throw new VouchError("no_ledger", "Vouch is not set up in this repository.", "Set it up with: vouch init");
}
