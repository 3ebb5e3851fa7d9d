// Finds or creates the caller's session, and keeps its state.

import { MINUTE } from "../../core/input/duration.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { insert, type Row } from "../../store/store.ts";
import { mayEnter } from "../access/reader.ts";
import { UNRESTRICTED } from "../access/restriction.ts";
import { writesEverywhere } from "../access/write-access.ts";
import type { Context, Session } from "../context/context.ts";
import { callersSessions, sessionKeyOf } from "../context/session-key.ts";
import { DEFAULT_SPACE } from "../context/settings.ts";
import { addEntry } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { ensureSpace, knownSpace, NO_SPACE, saveMembership } from "../membership/membership.ts";

type Sessionless = Omit<Context, "session">;

/** How old the record of a session's last call may get, which spares most reads a write. */
const SEEN_PRECISION = 2 * MINUTE;

function withMemberships(sessions: ReturnType<typeof callersSessions>) {
  return sessions
    .leftJoin("memberships", "memberships.session_id", "sessions.id")
    .select(["id", "sessions.space", "memberships.space as member_of", "left_at"])
    .select(["seen_at", "listening_until", "unshared", "unshared_since", "state", "stance", "level"])
    .execute();
}

/**
 * Session ids change on a restart, so a new session joins the spaces of the actor's last one, preferably from this
 * worktree.
 */
async function inheritedMemberships(call: Sessionless) {
  const last = callersSessions(call)
    .select("id")
    .orderBy(
      (session) => session.case().when("worktree", "=", call.caller.worktree).then(true).else(false).end(),
      "desc",
    )
    .orderBy("seen_at", "desc")
    .orderBy("id", "desc")
    .limit(1);
  return (await withMemberships(callersSessions(call).where("id", "=", last))).filter(
    ({ left_at }) => left_at === null,
  );
}

async function findSession(call: Sessionless) {
  const own = await withMemberships(callersSessions(call).where("seat", "=", sessionKeyOf(call.caller)));
  const memberships = own.length > 0 ? own : await inheritedMemberships(call);
  const chosen = memberships[0]?.space ?? null;
  const isOpen = (space: string | null): space is string => space !== null && mayEnter(call.reader, space);
  const home = call.caller.space ?? [chosen, DEFAULT_SPACE].find(isOpen) ?? call.reader.spaces?.[0] ?? "";
  const knowsHome = memberships.some(({ member_of }) => member_of === home);
  // A project's space is created by its first call, if that caller may create spaces.
  if (!isOpen(home) || !(knowsHome || writesEverywhere(call))) await knownSpace(call, home);
  const joined = memberships.flatMap(({ member_of, left_at }) => (left_at === null ? member_of : [])).filter(isOpen);
  const { id = 0, seen_at = 0, listening_until = 0, unshared = 0, unshared_since = null } = own[0] ?? {};
  const { state = null, stance: mode = "execute", level = 0 } = own[0] ?? {};
  const spaces = [...joined, ...(knowsHome ? [] : [home])].sort();
  return {
    session: { id, spaces, home, listening_until, unshared, unshared_since, state, mode, level },
    chosen,
    unsaved: id === 0 ? spaces : knowsHome ? [] : [home],
    isStale: Math.abs(call.now - seen_at) >= SEEN_PRECISION,
  };
}

/** Finds the caller's session and notes that it is alive: at once in a write, and as upkeep after a read. */
export async function openSession(call: Sessionless, canWrite: boolean): Promise<Session> {
  const { session, chosen, unsaved, isStale } = await findSession(call);
  if (unsaved.length === 0 && !isStale) return session;
  if (!canWrite) {
    call.afterwards((db) => openSession({ ...call, db }, true));
    return session;
  }
  const { db, caller, now } = call;
  const context = { ...call, session };
  if (session.id === 0) await register(context, chosen);
  else await saveSession(context, { seen_at: now, machine: caller.machine, worktree: caller.worktree });
  for (const space of unsaved) {
    await ensureSpace(db, space);
    await saveMembership(context, space, null);
  }
  return session;
}

async function register(context: Context, space: string | null): Promise<void> {
  const { db, caller, now, session } = context;
  const { kind, space: _project, subagent: _shared, ...identity } = caller;
  session.id = await insert(db, "sessions", {
    ...identity,
    actor: actorKey(caller),
    seat: sessionKeyOf(caller),
    person: kind === "person" ? caller.name : await context.person(),
    space,
    seen_at: now,
    listening_until: 0,
    unshared: 0,
  });
  const entry = { type: "session", number: session.id, kind: "session", space: NO_SPACE } as const;
  await indexEntry(context, await addEntry(context, { ...entry, ...UNRESTRICTED }));
}

export async function saveSession({ db, session }: Context, changes: Partial<Row<"sessions">>): Promise<void> {
  await db.updateTable("sessions").set(changes).where("id", "=", session.id).execute();
}
