import type { Attendance } from "../../ledger/contract/attendance.ts";
import type { Briefing } from "./event.ts";
import { closeSession, endedBeside, openSession } from "./liveness.ts";
import type { Scene } from "./observe.ts";
import { rememberRules } from "./rules.ts";

export type News = Pick<Briefing, "read_only" | "confinements" | "notices">;

/** Its process may outlive a session, since it can host several. */
const SHARES_PROCESS = "codex";

/** Tells the ledger that the session lives, and which others do not. */
export async function attend(
  scene: Scene,
  { isClear = false, ...news }: Pick<Attendance, "arrival" | "request"> & { isClear?: boolean },
): Promise<News> {
  const { checkout, caller, told, records, ledger } = scene;
  records.introduce(caller, told.harness);
  // The session of a named agent is its own, and outlasts the harness's.
  const open =
    caller.session === null || caller.harness === null ? null : openSession(checkout, told.harness, caller.session);
  const ended = open ? endedBeside(checkout, open, isClear) : [];
  const state = open?.process && told.harness !== SHARES_PROCESS ? "watched" : null;
  const reply = await ledger.call("attend_session", {}, { measured: { state, ended, ...news } });
  for (const session of ended) closeSession(checkout, told.harness, session);
  rememberRules(scene, reply);
  records.noteContact(reply.renew_every_ms);
  return reply;
}

export async function depart({ checkout, caller, told, records, ledger }: Scene): Promise<void> {
  records.noteContact(0);
  if (caller.session === null || caller.harness === null) return;
  await ledger.call("attend_session", {}, { measured: { state: "ended", ended: [] } });
  closeSession(checkout, told.harness, caller.session);
}
