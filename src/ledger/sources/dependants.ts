import { formatRef, type Ref } from "../../core/refs.ts";
import { OPEN_STATUSES } from "../../core/task.ts";
import { grouped, unique } from "../../core/text.ts";
import { mayRead, readerNamed } from "../access/reader.ts";
import { isPrivateTo } from "../access/restriction.ts";
import type { Context } from "../context.ts";
import type { Entry } from "../entries/entry.ts";
import { refKeys } from "../entries/links.ts";
import { closing } from "../inbox/items.ts";
import { notify, ownersOf } from "../inbox/notify.ts";
import { withClaims } from "../tasks/task.ts";

/** The ways in which one entry can rest on another. */
export const RESTING_ROLES = ["ref", "names", "attachment"] as const;

/** Every spelling under which a link to this source may be stored. An asset or a file also goes by its bare path. */
export function targetsOf(source: Entry | Ref): string[] {
  const ref = "ref" in source ? source.ref : formatRef(source);
  const paths = source.path ? [source.path, `${source.type}:${source.path}`] : [];
  return unique([ref, ...[ref, ...paths].flatMap(refKeys)]);
}

export function linkingTo({ db }: Context, targets: readonly string[]) {
  return db.selectFrom("links").where("role", "in", RESTING_ROLES).where("target", "in", targets);
}

/**
 * Leaves an item for whoever answers for an open task that refers to the source, itself or in a note. That includes
 * tasks which the caller cannot see, so nothing of it goes into the reply.
 */
export async function tellDependants(context: Context, source: Entry, event: number, change: string): Promise<void> {
  const { db, settings, now } = context;
  const linking = linkingTo(context, targetsOf(source)).select("entry_id");
  const referring = db
    .selectFrom("entries")
    .where((entry) => entry.or([entry("id", "in", linking), entry("id", "=", source.id)]))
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
    // The latest change says all that an earlier one did.
    await closing(db, now)
      .where("entry_id", "=", source.id)
      .where("task_id", "=", task.id)
      .where("code", "=", "SOURCE_CHANGED")
      .execute();
    const message = `${task.ref} rests on ${source.ref}, which ${change}`;
    await notify(
      context,
      { event, about: source, task },
      { to, code: "SOURCE_CHANGED", message, closer: `vouch ack ${source.ref}` },
    );
  }
}
