import { isoTime, MINUTE } from "../../core/input/duration.ts";
import { sessionRef } from "../../core/input/refs.ts";
import { isPersonKey } from "../../core/operation/caller.ts";
import { roleIn } from "../../core/operation/roles.ts";
import type { Row } from "../../store/store.ts";
import { compareText, grouped, unique } from "../../util/text/text.ts";
import { visibleSessions } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";

/** `listening` is woken at once; `active` and `idle` learn of things with their next call; `retired` has left. */
export type Presence = "listening" | "active" | "idle" | "retired";

export interface SessionView {
  id: string;
  actor: string;
  kind: "person" | "agent";
  /** The name that the session gave itself. */
  name: string | null;
  harness: string | null;
  works_for: string | null;
  presence: Presence;
  last_seen: string;
  spaces: string[];
}

const ACTIVE_FOR = 10 * MINUTE;

function viewSession({ now }: Context, session: Row<"sessions">, spaces: string[]): SessionView {
  const isPerson = isPersonKey(session.actor);
  const attention =
    session.listening_until > now
      ? "listening"
      : session.state !== "ended" && now - session.seen_at < ACTIVE_FOR
        ? "active"
        : "idle";
  return {
    id: sessionRef(session.id),
    actor: session.name,
    kind: isPerson ? "person" : "agent",
    name: session.label,
    harness: session.harness,
    works_for: isPerson ? null : session.person,
    presence: spaces.length === 0 ? "retired" : attention,
    last_seen: isoTime(session.seen_at),
    spaces: spaces.sort(),
  };
}

const withMemberships = ({ db, reader }: Context) =>
  db
    .selectFrom("sessions")
    .innerJoin("memberships", "memberships.session_id", "sessions.id")
    .$if(reader.spaces !== undefined, (all) => all.where("memberships.space", "in", reader.spaces ?? []))
    .selectAll("sessions")
    .select(["memberships.space as member_of", "left_at"]);

export async function viewSessions(context: Context, ids: readonly number[]): Promise<SessionView[]> {
  if (ids.length === 0) return [];
  const rowsOf = grouped(await withMemberships(context).where("id", "in", ids).execute(), ({ id }) => id);
  return ids.map(rowsOf).flatMap((rows) => {
    const spaces = rows.filter(({ left_at }) => left_at === null).map(({ member_of }) => member_of);
    return rows[0] ? viewSession(context, rows[0], spaces) : [];
  });
}

/** The actors who have been in a space, by name, each with the session that is likeliest to answer. */
export async function peopleIn(
  context: Context,
  space: string,
  only?: { name: string; session_id?: number | null | undefined },
): Promise<SessionView[]> {
  let members = withMemberships(context).where("memberships.space", "=", space);
  if (only)
    members = only.session_id ? members.where("id", "=", only.session_id) : members.where("name", "=", only.name);
  const rows = await members.orderBy("seen_at", "desc").orderBy("id", "desc").execute();
  const sessionsOf = grouped(rows, ({ actor }) => actor);
  return unique(rows.map(({ actor }) => actor))
    .flatMap((actor) => {
      const views = sessionsOf(actor).map((row) => viewSession(context, row, row.left_at === null ? [space] : []));
      const among = (presence: Presence) => views.find((view) => view.presence === presence);
      return among("listening") ?? among("active") ?? views.slice(0, 1);
    })
    .sort((a, b) => compareText(a.actor, b.actor));
}

/** The names of all who have used the ledger. */
export async function knownNames(context: Context): Promise<string[]> {
  return (await visibleSessions(context).select("name").distinct().execute()).map(({ name }) => name).sort();
}

export interface TokenHolder {
  name: string;
  kind: "person" | "agent";
  /** Whether one of their tokens covers the space. The caller must not learn the name of one who may not enter. */
  mayEnter: boolean;
}

/** Those who hold a live token, whether or not they have used it. */
export async function tokenHolders({ db, now }: Context, space: string): Promise<TokenHolder[]> {
  const tokens = await db
    .selectFrom("tokens")
    .select(["name", "kind", "roles"])
    .where("purpose", "=", "api")
    .where("revoked_at", "is", null)
    .where("expires_at", ">", now)
    .orderBy("id")
    .execute();
  const holders = new Map<string, TokenHolder>();
  for (const { name, kind, roles } of tokens)
    if (!holders.get(name)?.mayEnter)
      holders.set(name, { name, kind, mayEnter: roleIn(JSON.parse(roles), space) !== undefined });
  return [...holders.values()];
}
