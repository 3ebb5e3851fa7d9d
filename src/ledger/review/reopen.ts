import type { Context } from "../context/context.ts";
import { inForce } from "../definitions/definitions.ts";
import { verdictBeforeProof } from "../requirements/index.ts";
import { notifyOutOfForce } from "../task-updates/apply-definition.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { recountDependents } from "../tasks/dependencies.ts";
import type { Task, TaskChanges } from "../tasks/tasks.ts";
import { announceReopening } from "../workflow/handoff-news.ts";

/** Makes a task that was handed off one to do again, or to admit if it never was. `event` is what sent it back. */
export async function reopenTask(context: Context, task: Task, event: number, more?: TaskChanges): Promise<Task> {
  const reopened = await saveTask(context, task, {
    ...more,
    status: task.admitted ? "todo" : "triage",
    finished_at: null,
    rechecks: null,
    verdict: verdictBeforeProof(task),
  });
  await recountDependents(context, task);
  if (task.status === "done") await announceReopening(context, task, event);
  if (task.definition !== null && !(await inForce(context, task.definition)))
    await notifyOutOfForce(context, reopened, event);
  return reopened;
}
