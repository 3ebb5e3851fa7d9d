import type { Notice } from "../../core/operation.ts";
import type { Attendance } from "../../ledger/contract/attendance.ts";
import { closeSession, endedBeside, openSession } from "./liveness.ts";
import type { Scene } from "./observe.ts";

/** Its process may outlive a session, since it can host several. */
const SHARES_PROCESS = "codex";

/** Tells the ledger that the session lives, and which others do not. */
export async function attend(
  { checkout, caller, told, records, ledger }: Scene,
  { isClear = false, ...news }: Pick<Attendance, "arrival" | "request"> & { isClear?: boolean },
): Promise<{ read_only: boolean; notices: Notice[] }> {
  records.introduce(caller, told.harness);
  const open = caller.session === null ? null : openSession(checkout, told.harness, caller.session);
  const ended = open ? endedBeside(checkout, open, isClear) : [];
  const state = open?.process && told.harness !== SHARES_PROCESS ? "watched" : null;
  const reply = await ledger.call("attend_session", {}, { measured: { state, ended, ...news } });
  for (const session of ended) closeSession(checkout, told.harness, session);
  records.isGoverned = reply.governed;
  records.contactDueAt = Date.now() + reply.renew_every_ms;
  return reply;
}

export async function depart({ checkout, caller, told, records, ledger }: Scene): Promise<void> {
  records.contactDueAt = 0;
  if (caller.session === null) return;
  await ledger.call("attend_session", {}, { measured: { state: "ended", ended: [] } });
  closeSession(checkout, told.harness, caller.session);
}
