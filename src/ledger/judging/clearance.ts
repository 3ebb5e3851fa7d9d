import { VouchError } from "../../core/errors/errors.ts";
import { parseRef } from "../../core/input/refs.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import type { Context } from "../context/context.ts";
import { findEntry } from "../entries/entries.ts";
import { wholeRestrictionOf } from "../tasks/task-permissions.ts";
import type { Task } from "../tasks/tasks.ts";

/**
 * A reader may send a model whatever they can read, as they could by hand, unless it is classified above
 * `models.clearance`.
 */
export async function requireMaySendToModel(context: Context, task: Task, sources: readonly string[]): Promise<void> {
  const { settings, session } = context;
  const levels: [what: string, level: number][] = [[task.ref, task.level]];
  for (const ref of sources) {
    const entry = await findEntry(context, parseRef(ref));
    if (entry) levels.push([ref, (await wholeRestrictionOf(context, entry)).level]);
  }
  levels.push(["What this session has read", session.level]);
  const limit = settings["models.clearance"];
  const [what, level = 0] = levels.find(([, level]) => level > CLASSIFICATIONS.indexOf(limit)) ?? [];
  if (what === undefined) return;
  throw new VouchError(
    "not_allowed",
    `${what} is ${CLASSIFICATIONS[level]}, and models are cleared only for what is ${limit}.`,
    `${settings.owner} can allow it with: vouch config set models.clearance ${CLASSIFICATIONS[level]}`,
  );
}
