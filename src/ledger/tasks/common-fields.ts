import { VouchError } from "../../core/errors/errors.ts";
import { parseTime } from "../../core/input/duration.ts";
import { filled, line, name, optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Context } from "../context/context.ts";
import type { Task } from "./tasks.ts";

// What filing and editing a task have in common.

export const title = () => filled(LIMITS.titleLength);

export const reason = (description: string) => optional(line(), description);

export async function addLabels({ db }: Context, id: number, labels: readonly string[]): Promise<void> {
  if (labels.length === 0) return;
  await db
    .insertInto("labels")
    .values(labels.map((label) => ({ task_id: id, label })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export const ifUpdatedAt = () => optional(name(), "Refuse unless the task still has this `updated_at`");

/** Binds a move to the task as its maker saw it. */
export function requireUnchanged({ ref, updated_at }: Task, seen: string | undefined): void {
  if (seen !== undefined && parseTime(seen) !== updated_at)
    throw new VouchError("conflict", `${ref} has changed since you looked.`, "Read it again, and then decide.");
}
