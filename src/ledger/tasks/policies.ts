import { VouchError } from "../../core/errors/errors.ts";
import { formatDuration, parseDuration } from "../../core/input/duration.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { shellWord } from "../../util/text/text.ts";
import { isPerson } from "../access/permissions.ts";
import { isPersonsName } from "../access/reader.ts";
import type { Context } from "../context/context.ts";
import { everHeld } from "./task-permissions.ts";
import type { Claim, Task } from "./tasks.ts";

// The stricter ways of working that a ledger's owner can turn on.

/** `policy.agents_only`. Without a name, it is the caller who would hold the task. */
export async function requireMayHold(context: Context, name?: string): Promise<void> {
  if (!context.settings["policy.agents_only"]) return;
  if (!(name === undefined ? isPerson(context) : await isPersonsName(context, name))) return;
  const hint =
    name === undefined
      ? "Give it to an agent: vouch edit ID --assign WHO"
      : `Ask them instead: vouch say "…" --mention ${shellWord(name)}`;
  throw new VouchError(
    "not_allowed",
    `Tasks here are for agents, and ${name ?? context.caller.name} is a person.`,
    hint,
  );
}

/**
 * Whether `policy.brief_after_start` shows the caller only the task's title. This guides agents, and is not access
 * control.
 */
export async function isBriefWithheld(context: Context, task: Task): Promise<boolean> {
  const { settings, caller } = context;
  if (!settings["policy.brief_after_start"] || isPerson(context) || task.status !== "todo") return false;
  return task.assignee === caller.name && task.creator !== actorKey(caller) && !(await everHeld(context, task));
}

/** Applies `policy.min_work`. */
export function requireWorkedLongEnough({ settings, now }: Context, task: Task, claim: Claim): void {
  const least = settings["policy.min_work"];
  const left = claim.started_at + (parseDuration(least) ?? Number.NEGATIVE_INFINITY) - now;
  if (left <= 0) return;
  const message = `${task.ref} was started less than ${least} ago, which is too soon to be done.`;
  throw new VouchError(
    "too_soon",
    message,
    `Start a task before you work on it. This one can be done in ${formatDuration(left)}.`,
  );
}
