import { sql } from "kysely";
import * as z from "zod/mini";
import type { SessionUpdate } from "../../core/measurement/session-facts.ts";
import type { SessionState } from "../../core/operation/caller.ts";
import { unique } from "../../util/text/text.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { callersSessions, sessionKeyOf } from "../context/session-key.ts";
import { confinementsOf } from "../definitions/confinement.ts";
import { chosenContract } from "../evidence/session-contract.ts";
import { deliver } from "../notifications/deliver.ts";
import { followRequest, saveSessionMode } from "../sessions/session-mode.ts";
import { saveSession } from "../sessions/sessions.ts";
import { callersClaims, heldTasks, ownClaims, renewalInterval, useClaim } from "../tasks/claims.ts";
import { leaseCutoff } from "../tasks/tasks.ts";

// What hooks and servers tell the ledger of a session, and ask it.

export const updateSessionState = defineOperation({
  summary: "Record that a session began, was spoken to, goes on or ended",
  isPersonal: true,
  effect: "write",
  input: () => z.strictObject({}),
  async handler(context, _, measured: SessionUpdate | undefined) {
    const { state, ended, arrival, request } = requireMeasured(measured);
    const { caller, session, now } = context;
    for (const other of ended) await saveState(context, other, "ended");
    if (caller.session !== null && state !== session.state) {
      await saveState(context, caller.session, state);
      session.state = state;
    }
    if (arrival === "new") await saveSessionMode(context, "execute");
    if (arrival) await adoptClaims(context);
    if (request) {
      await followRequest(context, request);
      await saveSession(context, { reminders: 0, ...(request !== "continue" && { asked_at: now }) });
      await deliver(context);
    }
    return { ...(await rulesOfSession(context)), renew_every_ms: renewalInterval(context) };
  },
});

async function saveState(context: Context, session: string, state: SessionState): Promise<void> {
  const { db, caller } = context;
  const row = callersSessions(context)
    .select("id")
    .where("seat", "=", sessionKeyOf({ ...caller, session }));
  await db.updateTable("sessions").set({ state }).where("id", "in", row).execute();
  const claims = callersClaims(context).clearSelect().select("id").where("harness", "=", caller.harness);
  await db
    .updateTable("claims")
    .set({ session_state: state })
    .where("id", "in", claims.where("session", "=", session).where("ended_at", "is", null))
    .execute();
}

async function adoptClaims(context: Context): Promise<void> {
  const live = leaseCutoff(context);
  for (const own of await ownClaims(context)) {
    // A claim that has lapsed is free for anyone, so starting a session does not take it back.
    if (own.relation === "adopts" && own.claim.renewed_at > live) await useClaim(context, own);
  }
}

/** Most ledgers have neither contracts nor definitions. One query shows that, and spares a hook half a dozen. */
async function rulesInLedger({ db }: Context) {
  const { rows } = await sql<Record<"contracts" | "defined" | "verified", number | null>>`select
    (select 1 from session_contracts limit 1) as contracts,
    (select 1 from tasks where definition is not null limit 1) as defined,
    (select 1 from definitions where verified_by is not null limit 1) as verified`.execute(db);
  return { contracts: rows[0]?.contracts === 1, defined: rows[0]?.defined === 1, verified: rows[0]?.verified === 1 };
}

async function rulesOfSession(context: Context) {
  const read_only = context.session.mode === "read-only";
  const has = await rulesInLedger(context);
  const isBound = async () =>
    (await chosenContract(context)) !== undefined ||
    (await heldTasks(context)).some(({ contract_id }) => contract_id !== null);
  const confinements = has.defined ? await confinementsOf(context) : [];
  return {
    read_only,
    governed: read_only || (has.contracts && (await isBound())),
    confinements,
    /** Whether any session could come to hold a task with a definition. */
    has_definitions: confinements.length > 0 || has.verified,
  };
}

export const sessionRules = defineOperation({
  summary: "Say what the session may do",
  effect: "read",
  input: () => z.strictObject({}),
  handler: rulesOfSession,
});

export const ownWork = defineOperation({
  summary: "Name the caller's tasks, or else their contract, and the worktree that this work is in",
  effect: "read",
  input: () => z.strictObject({}),
  async handler(context) {
    const tasks = await heldTasks(context);
    if (tasks.length === 0) {
      const contract = await chosenContract(context);
      return { refs: contract ? [contract.ref] : [], worktree: contract?.worktree ?? null };
    }
    const claims = (await ownClaims(context)).filter(({ claim }) => tasks.some(({ id }) => id === claim.task_id));
    const [worktree = null, ...others] = unique(claims.map(({ claim }) => claim.worktree));
    return { refs: tasks.map(({ ref }) => ref), worktree: others.length === 0 ? worktree : null };
  },
});
