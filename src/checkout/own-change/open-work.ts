import { changingCalls, lastMark } from "../../core/activity/changing-calls.ts";
import type { Stopping } from "../../core/measurement/session-facts.ts";
import { digest } from "../sessions/record-files.ts";
import { SessionRecords } from "../sessions/session-records.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Asks what the agent answers for. `left_at` is when it last let go of a task, by this machine's clock. */
export async function workOf({ ledger }: Workspace, measured: Stopping) {
  const work = await ledger.call("claimed_work", {}, { measured });
  return { ...work, left_at: work.left_ms_ago === null ? 0 : Date.now() - work.left_ms_ago };
}

/** Gives an agent with no task a contract if it has a change of its own, so that the check which it now runs can count. */
export async function bindBeforeCheck(workspace: Workspace): Promise<string | null> {
  const { checkout, caller, env } = workspace;
  if (!checkout?.repository || caller.kind !== "agent") return null;
  const [journal, place] = [SessionRecords.of(checkout, caller).journal(), digest(checkout.root)];
  const unproven = changingCalls(journal, place, lastMark(journal, "proven", place));
  if (unproven.length === 0) return null;
  const work = await workOf(workspace, { has_worked: true, is_guest: false });
  const calls = unproven.filter(({ from }) => from > work.left_at);
  if (!work.is_unbound || calls.length === 0) return null;
  const [{ ownFiles }, { implyContract }] = await Promise.all([
    import("./own-change.ts"),
    import("./implied-contract.ts"),
  ]);
  return implyContract(workspace, checkout.repository, await ownFiles(checkout.repository, env, calls));
}
