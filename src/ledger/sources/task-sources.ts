import { LIMITS } from "../../core/input/limits.ts";
import { tryRef } from "../../core/input/refs.ts";
import type { SourceStatus } from "../../core/task/entry-kinds.ts";
import { someOf } from "../../util/text/text.ts";
import { disclose } from "../access/label.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { type Entry, findEntry } from "../entries/entries.ts";
import type { Task } from "../tasks/tasks.ts";
import { DEPENDENCY_ROLES } from "./dependants.ts";

export interface SourceState {
  id: string;
  status: SourceStatus;
}

/** The notes, chronicle entries and assets that a task names by id, itself or in its notes, as they now stand. */
export async function sourcesOf(context: Context, task: Task): Promise<SourceState[]> {
  const own = visibleEntries(context)
    .select("id")
    .where("task_id", "=", task.id)
    .where("status", "in", ["current", "disputed"]);
  const links = await context.db
    .selectFrom("links")
    .select("target")
    .distinct()
    .where("entry_id", "in", own)
    .where("role", "in", DEPENDENCY_ROLES)
    .execute();
  const refs = links.map(({ target }) => target).filter((target) => /^(note|chronicle|asset):\d+$/.test(target));
  const sources: Entry[] = [];
  for (const ref of refs
    .sort()
    .slice(0, LIMITS.listLength)
    .flatMap((ref) => tryRef(ref) ?? [])) {
    const source = await findEntry(context, ref);
    if (source) sources.push(source);
  }
  return sources.sort((a, b) => a.id - b.id).map(({ ref, status }) => ({ id: ref, status }));
}

/** Tells a new holder of sources that changed while nobody held the task. */
export function warnOfMovedSources(context: Context, task: Task, sources: readonly SourceState[]): void {
  const moved = sources.filter(({ status }) => status !== "current");
  if (!moved[0]) return;
  disclose(context, ...moved.map(({ id }) => id));
  const which = someOf(moved.map(({ id, status }) => `${id} (${status})`));
  context.tell("SOURCE_CHANGED", `${task.ref} rests on ${which}.`, `vouch show ${moved[0].id}`);
}
