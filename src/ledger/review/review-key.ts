import { VouchError } from "../../core/errors/errors.ts";
import { name, optional } from "../../core/input/input-fields.ts";
import { isHandedOff } from "../../core/task/task.ts";
import type { Context } from "../context/context.ts";
import { type Judgement, reviewKeyOf } from "../proof/judge.ts";
import { shownKeyOf } from "../proof/shown.ts";
import type { Task } from "../tasks/tasks.ts";

export const ifKey = () =>
  optional(
    name(),
    "Refuse unless what waits for review still has this `review_key` (default: that of the handoff as you last saw it)",
  );

/** Binds a decision to what its maker saw, which without a key is what they were last shown. Returns the present key. */
export async function requireKey(context: Context, task: Task, judgement: Judgement, given: string | undefined) {
  const key = await reviewKeyOf(judgement);
  const seen = given ?? (isHandedOff(task.status) ? await shownKeyOf(context, task.id) : undefined);
  if ((seen ?? key) === key) return key;
  const message = `What ${task.ref} puts up for review has changed since you looked.`;
  throw new VouchError("conflict", message, `Read it again with \`vouch show ${task.ref}\`, and then decide.`);
}
