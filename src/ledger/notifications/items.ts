import type { SelectQueryBuilder } from "kysely";
import type { NoticeCode } from "../../core/errors/notices.ts";
import { isoTime } from "../../core/input/duration.ts";
import { refOf, taskRef } from "../../core/input/refs.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { Db, Row, Tables } from "../../store/store.ts";
import { disclose } from "../access/label.ts";
import { isOnVisibleTask, isVisibleEntry } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { relationToClaim, SESSION_SILENCE } from "../tasks/claim-relation.ts";

export type Inbox = SelectQueryBuilder<Tables, "inbox", object>;

/** Something that waits for the caller. */
export interface Item {
  /** The id of what the item is about, which `read` opens. */
  id: string;
  code: NoticeCode;
  message: string;
  space: string;
  task: string | null;
  at: string;
  /** The command that closes it. Null once it is closed. */
  next: string | null;
}

/** Every item that was ever left under the caller's name. `ownItems` narrows these to what the caller may see. */
export const inboxOf = ({ db, caller }: Context): Inbox => db.selectFrom("inbox").where("recipient", "=", caller.name);

export const stillOpen = (context: Context): Inbox => inboxOf(context).where("closed_at", "is", null);

/** Those of `inbox` that the caller may read, and that are not for another session of the same name. */
export async function ownItems(context: Context, inbox: Inbox) {
  const { db, caller, session, now } = context;
  const narrowed = await inbox
    .select(["claim_id", "session_id"])
    .distinct()
    .where((item) => item.or([item("claim_id", "is not", null), item("session_id", "is not", null)]))
    .execute();
  const claimIds = narrowed.flatMap(({ claim_id }) => claim_id ?? []);
  const claims =
    claimIds.length === 0 ? [] : await db.selectFrom("claims").selectAll().where("id", "in", claimIds).execute();
  const ownClaims = claims.filter((claim) => ["holds", "adopts"].includes(relationToClaim(claim, context) ?? ""));
  // As with a claim, what was left for a session that has ended passes to the next one in its worktree.
  const predecessors = db
    .selectFrom("sessions")
    .select("sessions.id")
    .where("name", "=", caller.name)
    .where("actor", "=", actorKey(caller))
    .where("machine", "=", caller.machine)
    .where("worktree", "=", caller.worktree)
    .where((other) =>
      other.or([
        other("state", "=", "ended"),
        other.and([other("state", "is", null), other("seen_at", "<", now - SESSION_SILENCE)]),
      ]),
    );

  // A cross join keeps SQLite from starting with the entries, of which there are far more.
  const readable = inbox
    .crossJoin("entries")
    .whereRef("entries.id", "=", "inbox.entry_id")
    .where(isVisibleEntry(context))
    .where(isOnVisibleTask(context, "inbox.task_id"))
    .where((item) => item.or([item("status", "!=", "retired"), item("code", "=", "SOURCE_CHANGED")]))
    .where((item) => item.or([item("from_session", "!=", session.id), item("claim_id", "is not", null)]));
  if (narrowed.length === 0) return readable;
  return readable
    .where((item) =>
      item.or([item("claim_id", "is", null), item("claim_id", "in", [0, ...ownClaims.map(({ id }) => id)])]),
    )
    .where((item) =>
      item.or([
        item("inbox.session_id", "is", null),
        item("inbox.session_id", "=", session.id),
        item("inbox.session_id", "in", predecessors),
      ]),
    );
}

export type OwnItems = Awaited<ReturnType<typeof ownItems>>;

export type ItemRow = Row<"inbox"> & Pick<Row<"entries">, "type" | "number"> & { at: number };

/** The first `limit` of the items, in the order in which they were left. */
export function firstItems(items: OwnItems, limit: number, order: "asc" | "desc" = "asc"): Promise<ItemRow[]> {
  return items
    .selectAll("inbox")
    .select(["type", "number"])
    .select((item) =>
      item.selectFrom("events").select("events.at").whereRef("events.id", "=", "event_id").$asScalar().as("at"),
    )
    .orderBy("inbox.id", order)
    .limit(limit)
    .execute();
}

export function viewItem(context: Context, row: ItemRow): Item {
  const id = refOf(row);
  disclose(context, id);
  return {
    id,
    code: row.code,
    message: row.message,
    space: row.space,
    task: row.task_id === null ? null : taskRef(row.task_id),
    at: isoTime(row.at),
    next: row.closed_at === null ? (row.closer ?? `vouch ack ${id}`) : null,
  };
}

/** Notes, as upkeep, that these items have been shown. They stay open. */
export function markTold({ afterwards, now }: Context, rows: readonly Row<"inbox">[]): void {
  const ids = rows.filter(({ told_at }) => told_at === null).map(({ id }) => id);
  if (ids.length > 0)
    afterwards((db) => db.updateTable("inbox").set({ told_at: now }).where("id", "in", ids).execute());
}

export const closing = (db: Db, now: number) =>
  db.updateTable("inbox").set({ closed_at: now }).where("closed_at", "is", null);

/** Closes those of the caller's open items that `narrow` leaves. */
export async function closeOwnItems(context: Context, narrow: (items: OwnItems) => OwnItems): Promise<number> {
  // Most callers have no open item, and that is far quicker to check than which items are theirs.
  if (!(await stillOpen(context).select("id").limit(1).executeTakeFirst())) return 0;
  const ids = narrow(await ownItems(context, stillOpen(context))).select("inbox.id");
  return (await closing(context.db, context.now).where("id", "in", ids).returning("id").execute()).length;
}
