import type { InputOf } from "../../core/operation/operation.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import { measuredStatus } from "../facts/measured-status.ts";
import { startFacts } from "../facts/start-task.ts";
import { SessionRecords } from "../sessions/session-records.ts";
import type { Workspace } from "../workspace/workspace.ts";

export async function bindContract(workspace: Workspace, input: InputOf<LedgerOperations["set_contract"]>) {
  const { ledger, checkout, caller, cwd } = workspace;
  const place = { machine: caller.machine ?? "", worktree: checkout?.root ?? cwd, folder: cwd };
  await ledger.call("set_contract", input, { measured: place, rehearse: true });
  // The record is written first, so that no hook can miss an inspection that the ledger already knows of.
  if (checkout && caller.kind === "agent") SessionRecords.of(checkout, caller).isGoverned = true;
  const bound = await ledger.call("set_contract", input, { measured: { ...(await startFacts(workspace)), ...place } });
  const status = await measuredStatus(workspace, { task: bound.task ?? undefined });
  return { ...bound, ...status, notices: [...bound.notices, ...status.notices] };
}
