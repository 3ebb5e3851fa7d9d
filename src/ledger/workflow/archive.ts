import * as z from "zod/mini";
import { optional, taskId } from "../../core/input/input-fields.ts";
import { CLOSED_STATUSES } from "../../core/task/task.ts";
import { recordEvent } from "../events/events.ts";
import { defineWrite } from "../reports/define-write.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { viewTask } from "../task-views/task-view.ts";
import { everHeld, requireMayManage } from "../tasks/task-permissions.ts";
import { loadTask, requireStatus } from "../tasks/tasks.ts";

export const archiveTask = defineWrite({
  summary: "Take a done, failed or cancelled task out of the lists",
  fields: () => ({ task: taskId(), undo: optional(z.boolean(), "Bring it back") }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    const archive = !input.undo;
    if (archive === (task.archived_at !== null)) return viewTask(context, task);
    if (archive) requireStatus(task, CLOSED_STATUSES, "archived");
    const isOwn = task.assignee === context.caller.name || (await everHeld(context, task));
    if (!isOwn) requireMayManage(context, task, "archive");
    await recordEvent(context, task.id, { type: archive ? "archived" : "unarchived" });
    return viewTask(context, await saveTask(context, task, { archived_at: archive ? context.now : null }));
  },
});
