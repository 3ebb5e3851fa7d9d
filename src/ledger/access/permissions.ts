import { VouchError } from "../../core/errors/errors.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import { EVERY_SPACE } from "../../core/operation/roles.ts";
import type { Context } from "../context.ts";
import type { Entry } from "../entries/entry.ts";
import type { Task } from "../tasks/task.ts";

// Who may do what, apart from holding a task, which tasks/claims.ts decides.

const refuse = (message: string, hint: string) => new VouchError("not_allowed", message, hint);

export const isPerson = ({ caller }: Context): boolean => caller.kind === "person";

const isCreator = ({ caller }: Context, task: Task): boolean => task.creator === actorKey(caller);

/** Those who direct a task: any person, and the agent that filed it. */
export const directs = (context: Context, task: Task): boolean => isPerson(context) || isCreator(context, task);

export function isOwner(context: Context): boolean {
  const { caller, token, settings } = context;
  return isPerson(context) && (token ? token.roles[EVERY_SPACE] === "owner" : caller.name === settings.owner);
}

export function requireOwner(context: Context, act?: string): void {
  const { owner } = context.settings;
  if (isOwner(context)) return;
  if (context.token)
    throw refuse(
      `Only an owner of every space may ${act ?? "change the ledger's settings"}.`,
      `Ask ${owner} to run this.`,
    );
  throw refuse(
    `Only the ledger's owner, ${owner}, may ${act ?? "change its settings"}.`,
    isPerson(context)
      ? `You are ${context.caller.name}, by git's user.name. The owner can hand over with: vouch config set owner NAME`
      : `Ask ${owner} to run this in their own terminal.`,
  );
}

export function requirePerson(context: Context, act: string): void {
  if (!isPerson(context)) throw refuse(`Only a person may ${act}.`, "Ask a person to run this in their own terminal.");
}

export function requireDirector(context: Context, task: Task, act: string): void {
  if (directs(context, task)) return;
  const creator = actorName(task.creator);
  throw refuse(
    `You may not ${act} ${task.ref}.`,
    `Ask its creator: vouch note "…" --task ${task.ref} --mention "${creator}"`,
  );
}

/** What someone wrote is theirs to change, and any person's. `instead` is what others can do. */
export function requireAuthor(context: Context, entry: Entry, act: string, instead: string): void {
  if (isPerson(context) || entry.author === actorKey(context.caller)) return;
  throw refuse(`Only ${actorName(entry.author)} or a person may ${act} ${entry.ref}.`, instead);
}

/** Whether the caller ever held the task. An agent goes by name alone, so a new session is no new reviewer. */
export async function everHeld({ db, caller }: Context, task: Task): Promise<boolean> {
  const claims = await db
    .selectFrom("claims")
    .select("kind")
    .where("task_id", "=", task.id)
    .where("name", "=", caller.name)
    .execute();
  return claims.some(({ kind }) => kind === null || kind === caller.kind);
}

/** Dropping a requirement lowers the bar, which is not for the agent that has to clear it. */
export async function requireMayLowerBar(context: Context, task: Task): Promise<void> {
  requireDirector(context, task, "drop a requirement of");
  if (task.definition !== null) requirePerson(context, "drop a requirement of a task that has a definition");
  if (await everHeld(context, task)) requirePerson(context, `drop a requirement of a task that they have held`);
}

const isGranted = ({ caller, settings }: Context) => settings["grants.approve"].includes(caller.name);

export async function requireMayApprove(context: Context, task: Task): Promise<void> {
  if (isPerson(context)) return;
  const hint = `Ask a person to run: vouch approve ${task.ref}`;
  if (await everHeld(context, task)) throw refuse(`An agent may not approve ${task.ref}, which it has held.`, hint);
  if (task.terms?.autonomy === "supervised")
    throw refuse(`${task.ref} is supervised, so only a person may approve it.`, hint);
  if (!isGranted(context)) throw refuse("An agent may approve only where grants.approve names it.", hint);
}

export function requireMayReject(context: Context, task: Task): void {
  if (!isGranted(context)) requireDirector(context, task, "reject");
}
