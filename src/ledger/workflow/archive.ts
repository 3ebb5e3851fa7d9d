import * as z from "zod/mini";
import { optional, taskId } from "../../core/input/input-fields.ts";
import { CLOSED_STATUSES } from "../../core/task/task.ts";
import { recordEvent } from "../events/events.ts";
import { defineWrite } from "../reports/define-write.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { viewTask } from "../task-views/task-view.ts";
import { markHandoff } from "../tasks/handoff-marks.ts";
import { everHeld, mayApprove, requireMayManage } from "../tasks/task-permissions.ts";
import { loadTask, requireStatus } from "../tasks/tasks.ts";

export const archiveTask = defineWrite({
  summary: "Take a done, failed or cancelled task out of the lists",
  fields: () => ({ task: taskId(), undo: optional(z.boolean(), "Bring it back") }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    const archive = !input.undo;
    const isSame = archive === (task.archived_at !== null);
    // Only whoever may settle a handoff takes it out of the review queue this way.
    const outlasts = archive && !(await mayApprove(context, task));
    if (!isSame || (archive && !outlasts)) await markHandoff(context, task, { outlasts_archiving: outlasts ? 1 : 0 });
    if (isSame) return viewTask(context, task);
    if (archive) requireStatus(task, CLOSED_STATUSES, "archived");
    const isOwn = task.assignee === context.caller.name || (await everHeld(context, task));
    if (!isOwn) requireMayManage(context, task, "archive");
    await recordEvent(context, task.id, { type: archive ? "archived" : "unarchived" });
    return viewTask(context, await saveTask(context, task, { archived_at: archive ? context.now : null }));
  },
});
