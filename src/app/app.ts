// The entries through which the library, the CLI, MCP, hooks and the server reach an operation.

import { resolve } from "node:path";
import type { CallControls, Workspace } from "../checkout/workspace/workspace.ts";
import { toVouchError, VouchError } from "../core/errors/errors.ts";
import { tryRef } from "../core/input/refs.ts";
import { type AnyOperation, parseInput, type Reply } from "../core/operation/operation.ts";
import { OF_RESULTS, withoutSecrets } from "../core/secrets/in-values.ts";
import { measuredCalls } from "./measured-calls.ts";
import { type Input, isLedgerOperation, loadOperation, type OperationName, type Output } from "./operations.ts";
import { type CallOrigin, openWorkspaces, type VouchOptions, type Workspaces } from "./workspaces.ts";

export type { VouchOptions };

export interface Vouch {
  /** Runs one operation. It rejects only with a `VouchError`. */
  call<Name extends OperationName>(name: Name, input: Input<Name>, controls?: CallControls): Promise<Output<Name>>;
  close(): Promise<void>;
}

/** Opens the project's ledger for one caller. Nothing is read or created before the first call. */
export function openVouch(options: VouchOptions = {}): Vouch {
  const workspaces = openWorkspaces(options);
  return {
    call: (name, input, controls) =>
      runOperation(workspaces, { cwd: options.cwd, controls }, name, input).catch((error: unknown) =>
        Promise.reject(toVouchError(error)),
      ) as never,
    close: workspaces.close,
  };
}

/** The operations that may run before there is a ledger, and where each may create one. */
const CREATES: Partial<Record<OperationName, CallOrigin["creates"]>> = {
  init: "anywhere",
  doctor: "anywhere",
  connect: "anywhere",
  setup_harness: "in-repository",
  create_task: "in-repository",
  import_tasks: "in-repository",
  sync_github: "in-repository",
  set_contract: "in-repository",
  propose_definition: "in-repository",
};

export async function runOperation(
  workspaces: Workspaces,
  origin: CallOrigin,
  name: OperationName,
  given: unknown,
): Promise<Reply<object>> {
  const operation = await loadOperation(String(name));
  const input = parseInput<never>(operation as never, given ?? {});
  // `set_contract` takes a `cwd`, and runs in that folder.
  const { cwd: folder, dry_run } = input as { cwd?: string; dry_run?: boolean };
  const cwd = folder === undefined ? origin.cwd : resolve(origin.cwd ?? ".", folder);
  const needsNoLedger = operation.needsNoLedger || (name === "task_status" && (input as Input<typeof name>).review);
  const creates = needsNoLedger ? "anywhere" : CREATES[name] && (dry_run ? "in-memory" : CREATES[name]);
  const workspace = await workspaces.enter({ ...origin, cwd, creates });
  try {
    if (isLedgerOperation(name))
      return withOwnNotices(
        await (measuredCalls[name]?.(workspace, input) ?? workspace.ledger.call(name, input)),
        input,
      );
    const reply = await (operation as AnyOperation<Workspace>).handler(workspace, input, undefined);
    return withOwnNotices(await withoutSecrets(reply as Reply<object>, OF_RESULTS, workspace.secrets), input);
  } catch (error) {
    throw error instanceof VouchError ? (await workspace.secrets()).maskRefusal(error) : error;
  }
}

/**
 * An operation may call the ledger several times, and get the same notice from each call. It also names ids there that
 * its caller did not, and so cannot have mistaken.
 */
function withOwnNotices(reply: Reply<object>, input: object): Reply<object> {
  const namesId = () =>
    Object.values(input)
      .flat()
      .some((value) => typeof value === "string" && tryRef(value));
  const notices = reply.notices.filter(({ code }) => code !== "FORMER_ID" || namesId());
  return { ...reply, notices: [...new Map(notices.map((notice) => [notice.message, notice])).values()] };
}
