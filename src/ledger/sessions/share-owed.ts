import { VouchError } from "../../core/errors/errors.ts";
import { parseDuration } from "../../core/input/duration.ts";
import { isPerson } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import { saveSession } from "./sessions.ts";

const SHARE_OWED = "SHARE_OWED: you have worked for a while without sharing what you decided and learned.";

const SHARE = 'vouch share --decision "…" --fact "…", or vouch share --nothing';

/**
 * Applies `policy.share_owed_after`. It runs after the handler, so that a call which shares always passes. An agent
 * that is overdue can still read, since it may need to look up what to share.
 */
export async function checkShareOwed(context: Context, isWrite: boolean): Promise<void> {
  const { settings, session, now } = context;
  const allowance = settings["policy.share_owed_after"];
  if (allowance === "off" || isPerson(context) || session.hasShared) return;
  const duration = parseDuration(allowance);
  const isOwed =
    duration === undefined ? session.unshared >= Number(allowance) : now - (session.unshared_since ?? now) >= duration;
  if (isOwed && isWrite) throw new VouchError("SHARE_OWED", SHARE_OWED, `Share it, then repeat this call: ${SHARE}`);
  if (isOwed) context.tell("SHARE_OWED", SHARE_OWED, SHARE);
  if (isWrite)
    await saveSession(context, { unshared: session.unshared + 1, unshared_since: session.unshared_since ?? now });
}

export async function markShared(context: Context): Promise<void> {
  context.session.hasShared = true;
  if (context.session.unshared > 0) await saveSession(context, { unshared: 0, unshared_since: null });
}
