import type { Context } from "../context/context.ts";
import { ask } from "../notifications/notifications.ts";
import type { Task } from "../tasks/tasks.ts";
import { inForce } from "./definitions.ts";

type Candidate = Pick<Task, "definition" | "checks" | "reviews" | "criteria">;

/** Why `gates.require_definition` keeps a task in triage. Only the owner can admit it regardless. */
export function gateObjection(
  { settings }: Context,
  { definition, checks, reviews, criteria }: Candidate,
): string | null {
  if (!settings["gates.require_definition"]) return null;
  if (definition === null) return "it names no definition, and this ledger requires one";
  return checks?.length || reviews.length + criteria.length > 0
    ? null
    : "it has no checks or criteria, and this ledger requires some";
}

/** Why a task may not leave triage by itself. */
export async function objectionTo(context: Context, task: Candidate): Promise<string | null> {
  const isOutdated = task.definition !== null && !(await inForce(context, task.definition));
  return isOutdated ? `its definition, ${task.definition}, is not in force` : gateObjection(context, task);
}

export async function whyNotAdmitted(context: Context, task: Task): Promise<string | null> {
  return task.status === "triage" ? ((await objectionTo(context, task)) ?? "it waits to be admitted") : null;
}

export async function askToAdmit(context: Context, task: Task, event: number): Promise<void> {
  const message = `${task.ref} waits in triage: ${task.title}`;
  await ask(context, { event, about: task }, context.settings.owner, {
    code: "TRIAGE",
    message,
    closer: `vouch admit ${task.ref}`,
  });
}
