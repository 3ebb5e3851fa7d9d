import { VouchError } from "../../core/errors/errors.ts";
import { foldId, type ImportFormat, type OtherField } from "../../core/import/import-formats.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import { quoted, someOf } from "../../util/text/text.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";

/** Where an imported task came from. */
export interface Origin {
  source: ImportFormat;
  old_id: string | null;
  /** In the old tracker's words. */
  old_status: string | null;
  fields: OtherField[];
}

export async function originOf({ db }: Context, id: number): Promise<Origin | null> {
  const events = db.selectFrom("events").select("data").where("task_id", "=", id).where("type", "=", "imported");
  const event = await events.executeTakeFirst();
  return event ? { fields: [], ...JSON.parse(event.data) } : null;
}

/**
 * Spec Kit numbers its tasks T001, T002 and so on, which would otherwise be read as T-1 and T-2. Gives the task of each
 * such name that a plan has.
 */
export async function tasksNumbered(
  context: Omit<Context, "session">,
  names: readonly unknown[],
): Promise<Map<unknown, string>> {
  const found = new Map<unknown, string>();
  for (const name of names) {
    const id = typeof name === "string" && /^T\d+$/i.test(name) ? await findOldId(context, name) : undefined;
    if (id !== undefined) found.set(name, taskRef(id));
  }
  return found;
}

/**
 * The task that had this id before it was imported. One that is not archived is preferred, since trackers reuse
 * archived ids.
 */
export async function findOldId(context: Omit<Context, "session">, given: string): Promise<number | undefined> {
  const alike = await visibleTasks(context)
    .innerJoin("origins", "origins.task_id", "tasks.id")
    .select(["id", "old_id", "archived_at"])
    .where("folded_id", "=", foldId(given))
    .orderBy("id")
    .limit(LIMITS.pageItems)
    .execute();
  const plain = (id: string | null) => id?.toLowerCase().replace(/^#/, "");
  const exact = alike.filter(({ old_id }) => plain(old_id) === plain(given));
  // An id without a tag matches under any tag, but an id with a tag matches only under that one.
  const named = exact.length === 0 && plain(given) === foldId(given) ? alike : exact;
  const live = named.filter(({ archived_at }) => archived_at === null);
  const found = live.length > 0 ? live : named;
  if (found.length <= 1) return found[0]?.id;
  const message = `Several tasks had the id ${quoted(given)}: ${someOf(found.map(({ id }) => taskRef(id)))}.`;
  throw new VouchError("ambiguous_task", message, "Name the one you mean by its id here.");
}
