// Entries: whatever can be found, linked to or restricted, with its text, links and marks.

import { type Insertable, sql } from "kysely";
import { VouchError } from "../../core/errors/errors.ts";
import { type EntryType, formatRef, parseRef, type Ref, refOf } from "../../core/input/refs.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import { nextId, type Row, type Tables } from "../../store/store.ts";
import { quoted } from "../../util/text/text.ts";
import { isPerson, notAllowed } from "../access/permissions.ts";
import { visibleEntries } from "../access/visibility.ts";
import { requireWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { enterSpace } from "../membership/membership.ts";

export interface Entry extends Row<"entries"> {
  ref: string;
}

export const toEntry = (row: Row<"entries">): Entry => ({ ...row, ref: refOf(row) });

/** The id of the entry that heads its thread. */
export const headOf = (entry: Entry): number => entry.thread_id ?? entry.id;

type NewEntry = Omit<
  Insertable<Tables["entries"]>,
  "id" | "number" | "status" | "author" | "session_id" | "version" | "at"
>;

/** Adds an entry by the caller. Tasks and sessions bring their number; others take the next of their type. */
export async function addEntry(context: Context, fields: NewEntry & { number?: number }): Promise<Entry> {
  const { db, caller, session, now } = context;
  if (fields.type !== "session") requireWritable(context, fields.space);
  await enterSpace(context, fields.space);
  const next = sql<number>`(select coalesce(max(number), 0) + 1 from entries where type = ${fields.type})`;
  const row = await db
    .insertInto("entries")
    .values({
      ...fields,
      id: nextId("entries"),
      number: fields.number ?? next,
      status: "current",
      author: actorKey(caller),
      session_id: session.id,
      version: 1,
      at: now,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  return toEntry(row);
}

/** Loads an entry whose id came from a visible row, such as the head of its thread. It checks no access. */
export async function entryWithId({ db }: Context, id: number): Promise<Entry> {
  return toEntry(await db.selectFrom("entries").selectAll().where("id", "=", id).executeTakeFirstOrThrow());
}

/** The entry of a task or session that is already at hand. It checks no access. */
export async function entryOf({ db }: Context, type: "task" | "session", number: number): Promise<Entry> {
  const entries = db.selectFrom("entries").selectAll().where("type", "=", type).where("number", "=", number);
  return toEntry(await entries.executeTakeFirstOrThrow());
}

export async function saveEntry(context: Context, entry: Entry, changes: Partial<Row<"entries">>): Promise<Entry> {
  requireWritable(context, entry.space);
  await context.db.updateTable("entries").set(changes).where("id", "=", entry.id).execute();
  if (changes.version !== undefined || changes.status !== undefined) context.changed.add(entry.ref);
  return { ...entry, ...changes };
}

/** The assets under a path that are not retired. There can be several, where their writers could not see each other's. */
export async function assetsAt(context: Context, path: string, spaces: readonly string[]): Promise<Entry[]> {
  const assets = visibleEntries(context).selectAll().where("path", "=", path).where("status", "!=", "retired");
  return (await assets.orderBy("id").execute()).filter(({ space }) => spaces.includes(space)).map(toEntry);
}

export function onlyAsset(assets: readonly Entry[]): Entry | undefined {
  if (assets.length < 2) return assets[0];
  const refs = assets.map(({ ref }) => ref).join(", ");
  throw new VouchError(
    "conflict",
    `Several assets have the path ${assets[0]?.path}: ${refs}.`,
    "Name the one you mean by its id.",
  );
}

/** Undefined for what does not exist, for what the caller may not read, and for what is no entry. */
export async function findEntry(context: Context, ref: Ref, space?: string): Promise<Entry | undefined> {
  if (ref.type === "file" || ref.type === "run" || ref.type === "report") return undefined;
  if (ref.path !== undefined) {
    const near = await assetsAt(context, ref.path, [space ?? context.session.home]);
    return onlyAsset(near.length > 0 || space ? near : await assetsAt(context, ref.path, context.session.spaces));
  }
  const entries = visibleEntries(context).selectAll().where("type", "=", ref.type).where("number", "=", ref.id);
  const row = await entries.executeTakeFirst();
  return row && toEntry(row);
}

export function notFound(ref: Ref): VouchError {
  const [what, hint] =
    ref.type === "task"
      ? [`task ${formatRef(ref)}`, "See the tasks with: vouch list --all"]
      : ref.type === "file"
        ? [
            formatRef(ref),
            "Give the path from the top of the repository, of a file of up to 10 MiB that git does not ignore.",
          ]
        : [formatRef(ref), "Look for it with: vouch search WORDS"];
  return new VouchError("not_found", `There is no ${what}.`, hint);
}

const TYPE_NAMES: Record<EntryType, string> = {
  task: "a task (T-7)",
  note: "a note (note:42)",
  msg: "a message (msg:9)",
  chronicle: "a chronicle entry (chronicle:3)",
  asset: "an asset (asset:5)",
  session: "a session (session:2)",
};

/** Loads an entry that the caller may read. `types` limits its type, and with a single type a bare number will do. */
export async function loadEntry(context: Context, given: string, types?: readonly EntryType[]): Promise<Entry> {
  const ref = parseRef(types?.length === 1 && /^\d+$/.test(given) ? `${types[0]}:${given}` : given);
  const allowed: readonly string[] = types ?? Object.keys(TYPE_NAMES);
  if (!allowed.includes(ref.type)) {
    const hint = `Name ${allowed.map((type) => TYPE_NAMES[type as EntryType]).join(" or ")}.`;
    throw new VouchError("invalid_input", `${quoted(given)} cannot be used here.`, hint);
  }
  const entry = await findEntry(context, ref);
  if (!entry) throw notFound(ref);
  return entry;
}

/** Only its author or a person may change an entry. `instead` is the hint for everyone else. */
export function requireAuthor(context: Context, entry: Entry, act: string, instead: string): void {
  if (isPerson(context) || entry.author === actorKey(context.caller)) return;
  throw notAllowed(`Only ${actorName(entry.author)} or a person may ${act} ${entry.ref}.`, instead);
}
