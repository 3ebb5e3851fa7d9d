// Gives a task the value that its issue has. Only these fields are ever taken from GitHub.

import type { InputOf } from "../../core/operation/operation.ts";
import { type IssueState, type SingleField, type SyncRun, UNSHARED } from "../../core/sync/sync.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { awaitsModel, type Requirement } from "../../core/verdict/verdict.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { holdersOf, notify } from "../notifications/notifications.ts";
import { workOf } from "../proof/judge.ts";
import { judgeRequirements } from "../requirements/all-kinds.ts";
import { requirementNamed } from "../requirements/builders.ts";
import { reopenTask } from "../review/reopen.ts";
import { indexTask, saveTask } from "../task-updates/task-updates.ts";
import { endClaims } from "../tasks/claims.ts";
import { recountDependents } from "../tasks/dependencies.ts";
import { claimsOf, saveHandoff } from "../tasks/handoff-record.ts";
import { commandChecks, loadTask, type Task } from "../tasks/tasks.ts";
import { announceReady } from "../workflow/handoff-news.ts";
import { closeTask } from "../workflow/stop.ts";
import { updateTask } from "../workflow/update.ts";
import { asGitHubUser, counterparts, stateOf } from "./links.ts";

export const edit = (context: Context, { ref }: Task, changes: InputOf<typeof updateTask>) =>
  updateTask.handler(asGitHubUser(context), { task: ref, ...changes }, undefined);

/** `value` is a name here for an assignee, and an issue's number for a parent. */
export async function pullValue(
  context: Context,
  { repository }: Pick<SyncRun, "repository">,
  task: Task,
  field: SingleField,
  value: string,
  by: string | null = null,
): Promise<void> {
  if (field === "state") await pullState(asGitHubUser(context, by), task, value as IssueState);
  else if (field === "title") await edit(context, task, { title: value });
  else if (field === "text") await edit(context, task, { description: value });
  else if (field === "assignee") await edit(context, task, { assignee: value ? `@${value}` : "open" });
  else {
    const issues = value === UNSHARED ? [] : [Number(value)];
    const [parent] = await counterparts(context, repository, { issues });
    await edit(context, task, { parent: parent ? String(parent.task_id) : "none" });
  }
}

/** Whether taking this state would get round a review or a gate, or undo a handoff, so that a person must say. */
export function needsPerson({ settings }: Context, task: Task, state: string): boolean {
  if (state === "open") return false;
  const mayHaveChecks = task.checks === null || commandChecks(task.checks).length > 0;
  const isGated =
    settings["gates.require_proof"] ||
    (settings["gates.require_witness"] && mayHaveChecks) ||
    ["checked", "supervised"].includes(task.terms?.autonomy ?? "");
  return isHandedOff(task.status) || (state === "completed" && isGated);
}

async function pullState(context: Context, given: Task, state: IssueState): Promise<void> {
  if (stateOf(given) === state) return;
  let task = given;
  if (state !== "completed" && (isHandedOff(task.status) || task.status === "cancelled")) {
    const event = await recordEvent(context, task.id, { type: "reopened" });
    task = await reopenTask(context, task, event, { reason: null, archived_at: null });
  }
  if (state === "not_planned")
    await closeTask(context, task, "cancelled", { reason: "Its issue was closed as not planned." });
  if (state === "completed") await finishUnverified(context, task, true);
}

/** All that the task requires, as missing. A model's review is left out, since it is judged anew and has no change to read. */
async function unprovenRequirements(context: Context, task: Task): Promise<Requirement[]> {
  const all = await judgeRequirements(context, task, { measurement: undefined, work: await workOf(context, task) });
  return all
    .filter((requirement) => !awaitsModel(requirement))
    .map(({ kind, name, reason }) =>
      requirementNamed(kind, name).is("missing", kind === "criterion" ? reason : "its issue was closed without proof"),
    );
}

/**
 * Vouch saw none of the work, so no evidence counts and no approval can make it verified. An issue that was closed before
 * it came in is no news, and so stays out of the review queue.
 */
export async function finishUnverified(context: Context, task: Task, isNews: boolean): Promise<void> {
  const [who, verdict] = [context.caller.name, "unverified" as const];
  const handoff = await saveHandoff(context, task, {
    report_id: null,
    what: "Its issue was closed on GitHub.",
    ...claimsOf({}),
    next: [],
    code: null,
    verdict,
    requirements: await unprovenRequirements(context, task),
    work: null,
    not_covered: [],
    waiver: null,
  });
  const event = await recordEvent(
    context,
    task.id,
    isNews ? { type: "handed_off", handoff, verdict, waived: null } : { type: "finished", verdict },
  );
  const message = `${task.ref} is done, since its issue was closed by ${who}.`;
  await notify(context, { event, about: task }, { to: holdersOf(task.claims), code: "HANDOFF", message });
  await endClaims(context, task.claims, `its issue was closed by ${who}.`);
  const cleared = { reason: null, report: null, rechecks: null, landings: null, landing_refusal: null };
  await saveTask(context, task, { ...cleared, status: "done", verdict, finished_by: who, finished_at: context.now });
  await recountDependents(context, task);
  await announceReady(context, task, event);
  await indexTask(context, await loadTask(context, task.id));
}
