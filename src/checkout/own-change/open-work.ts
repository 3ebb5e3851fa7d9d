import { type ChangingCall, changingCalls, lastMark } from "../../core/activity/changing-calls.ts";
import type { Stopping } from "../../core/measurement/session-facts.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { digest } from "../sessions/record-files.ts";
import { SessionRecords } from "../sessions/session-records.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Asks what the agent answers for. `left_at` is when it last let go of a task, by this machine's clock. */
export async function workOf({ ledger }: Workspace, measured: Stopping) {
  const work = await ledger.call("claimed_work", {}, { measured });
  return { ...work, left_at: work.left_ms_ago === null ? 0 : Date.now() - work.left_ms_ago };
}

function unprovenCalls({ checkout, caller }: Workspace): ChangingCall[] {
  if (!checkout || caller.kind !== "agent") return [];
  const [journal, place] = [SessionRecords.of(checkout, caller).journal(), digest(checkout.root)];
  return changingCalls(journal, place, lastMark(journal, "proven", place));
}

/** Only their times show which files the agent's commands have written, and git is about to overwrite those. */
export async function writesToRemember(workspace: Workspace): Promise<Record<string, number>> {
  const repository = workspace.checkout?.repository;
  const timed = unprovenCalls(workspace).filter(({ wrote }) => wrote === null);
  if (!repository || timed.length === 0) return {};
  return (await import("./own-change.ts")).timesOfWrites(repository, workspace.env, timed);
}

/** An agent whose working tree has passed needs no reminder, unless the base was its own commit and so hid its change. */
export async function markProven(workspace: Workspace, base: string): Promise<void> {
  const { checkout, caller, env } = workspace;
  if (!checkout) return;
  const records = SessionRecords.of(checkout, caller);
  if (records.activeAt === 0) return;
  const { ownCommits } = await import("./own-commits.ts");
  if ((await ownCommits({ cwd: checkout.root, env }, unprovenCalls(workspace))).includes(base)) return;
  unlessDiskFails(() => records.mark("proven", checkout));
}

/** Gives an agent with no task a contract if it has a change of its own, so that the check which it now runs can count. */
export async function bindBeforeCheck(workspace: Workspace): Promise<string | null> {
  const { checkout, env } = workspace;
  if (!checkout?.repository) return null;
  const unproven = unprovenCalls(workspace);
  if (unproven.length === 0) return null;
  const work = await workOf(workspace, { has_worked: true, is_guest: false });
  const calls = unproven.filter(({ from }) => from > work.left_at);
  if (!work.is_unbound || calls.length === 0) return null;
  const [{ ownFiles }, { implyContract }] = await Promise.all([
    import("./own-change.ts"),
    import("./implied-contract.ts"),
  ]);
  const files = await ownFiles(checkout.repository, env, calls);
  return implyContract(workspace, checkout.repository, { files, calls, countsProse: true });
}
