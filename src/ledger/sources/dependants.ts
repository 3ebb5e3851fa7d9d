import { type Expression, type SqlBool, sql } from "kysely";
import { LIMITS } from "../../core/input/limits.ts";
import { formatRef, type Ref } from "../../core/input/refs.ts";
import { OPEN_STATUSES } from "../../core/task/task.ts";
import { grouped, unique } from "../../util/text/text.ts";
import { mayRead, readerNamed } from "../access/reader.ts";
import { isPrivateTo } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { type Entry, entryWithId } from "../entries/entries.ts";
import { refKey, refKeys } from "../entries/links.ts";
import { closing } from "../notifications/items.ts";
import { notify, ownersOf } from "../notifications/notifications.ts";
import { withClaims } from "../tasks/tasks.ts";

/** The kinds of link by which one entry depends on another. */
export const DEPENDENCY_ROLES = ["ref", "names", "attachment", "work"] as const;

function linkingTo(targets: readonly string[]) {
  return sql<SqlBool>`entries.id in (select entry_id from links where role in (${sql.join(DEPENDENCY_ROLES)}) and target in (${sql.join(unique(targets))}))`;
}

/** A source and the notes that it replaced. What depended on those now depends on it. */
export async function withPredecessors(context: Context, source: Entry): Promise<Entry[]> {
  const line = [source];
  for (
    let id = source.replaces_id;
    id !== null && line.length < LIMITS.namedRefs;
    id = line.at(-1)?.replaces_id ?? null
  )
    line.push(await entryWithId(context, id));
  return line;
}

/** Matches the entries that refer to a source. An asset or a file also goes by its bare path; an asset, only in its own space. */
export async function refersTo(context: Context, source: Entry | Ref): Promise<Expression<SqlBool>> {
  const paths = source.path ? [source.path, `${source.type}:${source.path}`].flatMap(refKeys) : [];
  if (!("ref" in source)) return linkingTo([formatRef(source), ...paths]);
  const line = await withPredecessors(context, source);
  const byId = sql<SqlBool>`(${linkingTo(line.flatMap(({ ref }) => [ref, refKey(ref)]))} and entries.id not in (${sql.join(line.map(({ id }) => id))}))`;
  return paths.length === 0 ? byId : sql`(${byId} or (${linkingTo(paths)} and entries.space = ${source.space}))`;
}

/**
 * Notifies whoever is responsible for each open task that refers to the source, itself or in a note. That includes
 * tasks which the caller cannot see, so nothing about them goes into the reply.
 */
export async function tellDependants(
  context: Context,
  source: Entry,
  event: number,
  change: string,
  { isNews = false } = {},
): Promise<void> {
  const { db, settings, now } = context;
  const isReferring = await refersTo(context, source);
  const referring = db
    .selectFrom("entries")
    .where((entry) => entry.or([isReferring, entry("id", "=", source.id)]))
    .where((entry) => entry.or([entry("status", "in", ["current", "disputed"]), entry("id", "=", source.id)]))
    .where("task_id", "is not", null);
  const referrersOn = grouped(
    await referring.select(["task_id", "audience", "level"]).execute(),
    ({ task_id }) => task_id,
  );
  const rows = await db
    .selectFrom("tasks")
    .selectAll()
    .where("id", "in", referring.select("task_id"))
    .where("status", "in", OPEN_STATUSES)
    .orderBy("id")
    .execute();

  for (const task of await withClaims(context, rows)) {
    const to = ownersOf(task).filter(({ name }) =>
      referrersOn(task.id).some(
        (referrer) => mayRead(readerNamed(settings, name), referrer) || isPrivateTo(referrer, name),
      ),
    );
    // The new item replaces any open one about an earlier change.
    await closing(db, now)
      .where("entry_id", "in", [source.id, source.replaces_id ?? 0])
      .where("task_id", "=", task.id)
      .where("code", "=", "SOURCE_CHANGED")
      .execute();
    const message = `${task.ref} rests on ${source.ref}, which ${change}`;
    await notify(
      context,
      { event, about: source, task },
      { to, code: "SOURCE_CHANGED", message, closer: isNews ? undefined : `vouch ack ${source.ref}` },
    );
  }
}
