// Who may manage, approve or read a task. Who holds it is decided in claims.ts.

import { actorKey, actorName } from "../../core/operation/caller.ts";
import { isPerson, notAllowed, requirePerson } from "../access/permissions.ts";
import type { WholeRestriction } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "../entries/entries.ts";
import { loadTask, type Task } from "./tasks.ts";

const isCreator = ({ caller }: Context, task: Task): boolean => task.creator === actorKey(caller);

/** Any person may manage a task, and so may the agent that filed it. */
export const mayManage = (context: Context, task: Task): boolean => isPerson(context) || isCreator(context, task);

export function requireMayManage(context: Context, task: Task, act: string): void {
  if (mayManage(context, task)) return;
  const creator = actorName(task.creator);
  throw notAllowed(
    `You may not ${act} ${task.ref}.`,
    `Ask its creator: vouch note "…" --task ${task.ref} --mention "${creator}"`,
  );
}

/**
 * Whether the caller ever held the task. An agent is matched by name alone, so a new session does not make it a new
 * reviewer.
 */
export async function everHeld({ db, caller }: Context, task: Task): Promise<boolean> {
  const claims = await db
    .selectFrom("claims")
    .select("kind")
    .where("task_id", "=", task.id)
    .where("name", "=", caller.name)
    .execute();
  return claims.some(({ kind }) => kind === null || kind === caller.kind);
}

/** Dropping a requirement makes the task easier, so the agent that must meet it may not drop it. */
export async function requireMayDropRequirements(context: Context, task: Task): Promise<void> {
  requireMayManage(context, task, "drop a requirement of");
  if (task.definition !== null) requirePerson(context, "drop a requirement of a task that has a definition");
  if (await everHeld(context, task)) requirePerson(context, `drop a requirement of a task that they have held`);
}

const isGranted = ({ caller, settings }: Context) => settings["grants.approve"].includes(caller.name);

/** Whether the review queue waits for the caller. */
export const isReviewer = (context: Context): boolean => isPerson(context) || isGranted(context);

async function whyNotApprover(context: Context, task: Task): Promise<string | undefined> {
  if (isPerson(context)) return undefined;
  if (await everHeld(context, task)) return `An agent may not approve ${task.ref}, which it has held.`;
  if (task.terms?.autonomy === "supervised") return `${task.ref} is supervised, so only a person may approve it.`;
  return isGranted(context) ? undefined : "An agent may approve only where grants.approve names it.";
}

export const mayApprove = async (context: Context, task: Task): Promise<boolean> =>
  (await whyNotApprover(context, task)) === undefined;

export async function requireMayApprove(context: Context, task: Task): Promise<void> {
  const why = await whyNotApprover(context, task);
  if (why) throw notAllowed(why, `Ask a person to run: vouch approve ${task.ref}`);
}

export function requireMayReject(context: Context, task: Task): void {
  if (!isGranted(context)) requireMayManage(context, task, "reject");
}

/** An entry's own restriction together with its task's. */
export async function wholeRestrictionOf(context: Context, entry: Entry): Promise<WholeRestriction> {
  const task = entry.task_id === null ? entry : await loadTask(context, entry.task_id);
  return {
    audience: entry.audience ?? task.audience,
    taskAudience: task.audience,
    level: Math.max(entry.level, task.level),
  };
}
