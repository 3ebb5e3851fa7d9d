import { filled, line, optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Context } from "../context/context.ts";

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
