import { resolve } from "node:path";
import { measuredCalls } from "./checkout/measured-calls.ts";
import { checkoutOperations } from "./checkout/operations.ts";
import type { CallControls, Workspace } from "./checkout/workspace.ts";
import { toVouchError, VouchError } from "./core/errors.ts";
import { type AnyOperation, type InputOf, parseInput, type Reply, type ResultOf } from "./core/operation.ts";
import { didYouMean, quoted } from "./core/text.ts";
import { openLedger } from "./ledger/ledger.ts";
import { publicOperations } from "./ledger/operations.ts";
import { reviewOperations } from "./review/review-operations.ts";
import { workerOperations } from "./worker/worker-operations.ts";
import { type Entrance, openWorkspaces, type VouchOptions, type Workspaces } from "./workspaces.ts";

export { SEARCH_VALUES } from "./ledger/search/states.ts";
export { SETTINGS } from "./ledger/settings.ts";
export type { VouchOptions };

const localOperations = { ...checkoutOperations, ...workerOperations, ...reviewOperations };

/** Every operation that an interface may offer. */
export const operations = { ...publicOperations, ...localOperations };

export type OperationName = keyof typeof operations;
export type Input<Name extends OperationName> = InputOf<(typeof operations)[Name]>;
export type Output<Name extends OperationName> = Reply<ResultOf<(typeof operations)[Name]>>;

export interface Vouch {
  /** Runs one operation. It rejects only with a `VouchError`. */
  call<Name extends OperationName>(name: Name, input: Input<Name>, controls?: CallControls): Promise<Output<Name>>;
  close(): Promise<void>;
}

/** Opens the project's ledger for one caller. Nothing is read or created before the first call. */
export function openVouch(options: VouchOptions = {}): Vouch {
  const workspaces = openWorkspaces(options, openLedger);
  return {
    call: (name, input, controls) =>
      perform(workspaces, { cwd: options.cwd, controls }, name, input).catch((error: unknown) =>
        Promise.reject(toVouchError(error)),
      ) as never,
    close: workspaces.close,
  };
}

/** The operations that may come before there is a ledger. `calc` and `verify_attestation` never open one. */
const CREATES: Partial<Record<OperationName, Entrance["creates"]>> = {
  init: "anywhere",
  calc: "anywhere",
  verify_attestation: "anywhere",
  doctor: "anywhere",
  connect: "anywhere",
  setup_harness: "in-repository",
  create_task: "in-repository",
  import_tasks: "in-repository",
  set_contract: "in-repository",
  propose_definition: "in-repository",
};

export function operationNamed(name: string, known: readonly string[] = Object.keys(operations)): OperationName {
  if (known.includes(name)) return name as OperationName;
  throw new VouchError("invalid_input", `There is no operation ${quoted(name)}.`, didYouMean(name, known));
}

export async function perform(
  workspaces: Workspaces,
  entrance: Entrance,
  asked: OperationName,
  given: unknown,
): Promise<Reply<object>> {
  const name = operationNamed(String(asked));
  const input = parseInput<never>(operations[name] as never, given ?? {});
  // A contract is bound in the folder that it is about.
  const { cwd: folder, dry_run } = input as { cwd?: string; dry_run?: boolean };
  const cwd = folder === undefined ? entrance.cwd : resolve(entrance.cwd ?? ".", folder);
  const isOfReviews = name in reviewOperations || (name === "task_status" && (input as Input<typeof name>).review);
  // Reviews need no ledger, and see for themselves whether there is one.
  const creates = isOfReviews ? "anywhere" : CREATES[name] && (dry_run ? "in-memory" : CREATES[name]);
  const workspace = await workspaces.enter({ ...entrance, cwd, creates });
  const reply = isLocalOperation(name)
    ? await (localOperations[name] as AnyOperation<Workspace>).handler(workspace, input, undefined)
    : await (measuredCalls[name]?.(workspace, input) ?? workspace.ledger.call(name, input));
  return withoutRepeats(reply as Reply<object>);
}

/** An operation may call the ledger several times, and be reminded each time. */
function withoutRepeats(reply: Reply<object>): Reply<object> {
  return { ...reply, notices: [...new Map(reply.notices.map((notice) => [notice.message, notice])).values()] };
}

const isLocalOperation = (name: OperationName): name is keyof typeof localOperations => name in localOperations;
