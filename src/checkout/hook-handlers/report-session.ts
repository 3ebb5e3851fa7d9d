import type { SessionUpdate } from "../../core/measurement/session-facts.ts";
import { HARNESSES } from "../../harnesses/index.ts";
import { markSessionClosed, markSessionOpen, silentlyEndedSessions } from "../sessions/liveness.ts";
import { rememberRules } from "./denial.ts";
import type { HookContext } from "./hook-context.ts";
import type { Briefing } from "./reaction.ts";

export type SessionNews = Pick<Briefing, "read_only" | "confinements" | "notices">;

/** Tells the ledger that this session is still open, and which others have ended. */
export async function reportSession(
  context: HookContext,
  { isClear = false, ...news }: Pick<SessionUpdate, "arrival" | "request"> & { isClear?: boolean },
): Promise<SessionNews> {
  const { checkout, caller, identity, records, ledger } = context;
  records.noteIdentity(caller, identity.harness);
  // A named agent's session is its own, and does not end with the harness's.
  const open =
    caller.session === null || caller.harness === null
      ? null
      : markSessionOpen(checkout, identity.harness, caller.session);
  const ended = open ? silentlyEndedSessions(checkout, open, isClear) : [];
  const state = open?.process && !HARNESSES[identity.harness].sharesProcess ? "watched" : null;
  const reply = await ledger.call("attend_session", {}, { measured: { state, ended, ...news } });
  for (const session of ended) markSessionClosed(checkout, identity.harness, session);
  rememberRules(context, reply);
  records.noteContact(reply.renew_every_ms);
  return reply;
}

export async function reportSessionEnd({ checkout, caller, identity, records, ledger }: HookContext): Promise<void> {
  records.noteContact(0);
  if (caller.session === null || caller.harness === null) return;
  await ledger.call("attend_session", {}, { measured: { state: "ended", ended: [] } });
  markSessionClosed(checkout, identity.harness, caller.session);
}
