// What a tick in a plan may do to a task. It is somebody's word, and so never proof.

import type { Problems } from "../../core/import/import-formats.ts";
import { type PlanItem, recordOf } from "../../core/plan/plan.ts";
import type { Mark } from "../../core/plan/title.ts";
import { isHandedOff } from "../../core/task/task.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { formerName } from "../import/former-name.ts";
import { unprovenHandoff } from "../import/rows.ts";
import { reopenTask } from "../review/reopen.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { recountDependents } from "../tasks/dependencies.ts";
import { saveHandoff } from "../tasks/handoff-record.ts";
import { mayManage } from "../tasks/task-permissions.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";
import { announceReady } from "../workflow/handoff-news.ts";

/** Who has finished a task that only a tick has. */
const TICKER = formerName("plan", "someone");

export const isDoneByTick = ({ status, finished_by }: Task): boolean => status === "done" && finished_by === TICKER;

export function gateAgainstTicks({ settings }: Context): string | undefined {
  const gates = ["gates.require_proof", "gates.require_witness", "gates.require_definition"] as const;
  const gate = gates.find((name) => settings[name]);
  return gate && `${gate} is on`;
}

/**
 * Gives a task the status that its item's new mark asks for, or reports why not. `tickedSubtasks` must be done first, or
 * a parent would free what waits for work that is still going on. Returns whether the task was changed.
 */
export async function followMark(
  context: Context,
  problems: Problems,
  id: number,
  item: PlanItem,
  tickedSubtasks: readonly number[] = [],
): Promise<boolean> {
  const [task, { mark }] = [await loadTask(context, id), item];
  if (fitsMark(task, mark)) return false;
  let objection = objectionToMark(context, task, mark);
  for (const subtask of tickedSubtasks) {
    const { ref, status } = await loadTask(context, subtask);
    if (status !== "done") objection ??= `its subtask ${ref} is not done`;
  }
  const said = mark === "done" ? "ticked" : mark === "cancelled" ? "dropped" : "no longer ticked";
  if (objection)
    problems.add("changed", recordOf(item), `It is ${said}, but ${task.ref} stays ${task.status}: ${objection}.`);
  else await (mark === "done" ? tick : untick)(context, task);
  return objection === undefined;
}

/** Whether the task's status is what the mark asks for, or as good as that. */
function fitsMark({ status }: Task, mark: Mark): boolean {
  if (mark === "cancelled") return status === "cancelled";
  return mark === "done" ? isHandedOff(status) : !isHandedOff(status);
}

/** Why the task must keep its status. */
function objectionToMark(context: Context, task: Task, mark: Mark): string | undefined {
  if (mark === "cancelled") return "an import cancels nothing";
  if (task.archived_at !== null) return "it is archived";
  if (!mayManage(context, task)) return "an agent's import moves only the tasks that it filed";
  if (mark !== "done") return isDoneByTick(task) ? undefined : `${task.finished_by} handed it off`;
  if (task.holders[0]) return `${task.holders[0].name} holds it`;
  if (task.status !== "todo") return "only a todo task follows a tick";
  if (task.started_at !== null || (task.finished_by ?? TICKER) !== TICKER)
    return "work on it was begun here, which takes a handoff";
  return task.definition === null ? gateAgainstTicks(context) : "it has a definition";
}

async function tick(context: Context, task: Task): Promise<void> {
  await saveHandoff(context, task, unprovenHandoff(task.id, "plan", { ...task, outcome: "It is ticked in its plan." }));
  const event = await recordEvent(context, task.id, { type: "replanned", change: "ticked" });
  const finish = { verdict: "unverified", finished_by: TICKER, finished_at: context.now, report: null } as const;
  await saveTask(context, task, { ...finish, status: "done" });
  await recountDependents(context, task);
  await announceReady(context, task, event);
}

async function untick(context: Context, task: Task): Promise<void> {
  const event = await recordEvent(context, task.id, { type: "replanned", change: "unticked" });
  const reopened = await reopenTask(context, task, event);
  if (!task.admitted) await saveTask(context, reopened, { status: "triage" });
}
