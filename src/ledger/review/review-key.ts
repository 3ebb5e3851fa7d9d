import { VouchError } from "../../core/errors/errors.ts";
import { name, optional } from "../../core/input/input-fields.ts";
import { type Judgement, reviewKeyOf } from "../proof/judge.ts";
import type { Task } from "../tasks/tasks.ts";

export const ifKey = () =>
  optional(name(), "Refuse unless what waits for review still has this `review_key`, as `status` gave it");

/** Binds a decision to what its maker saw. Returns the present key. */
export async function requireKey(task: Task, judgement: Judgement, seen: string | undefined): Promise<string> {
  const key = await reviewKeyOf(judgement);
  if ((seen ?? key) === key) return key;
  const message = `What ${task.ref} puts up for review has changed since you looked.`;
  throw new VouchError("conflict", message, "Read it again, and then decide.");
}
