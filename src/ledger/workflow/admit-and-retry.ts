import { VouchError } from "../../core/errors/errors.ts";
import { taskId } from "../../core/input/input-fields.ts";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { isOwner } from "../access/permissions.ts";
import type { Context } from "../context/context.ts";
import { outOfForce, requireInForce } from "../definitions/capabilities.ts";
import { nameIn, readableInForce } from "../definitions/definitions.ts";
import { gateObjection } from "../definitions/triage.ts";
import { recordEvent } from "../events/events.ts";
import { defineWrite } from "../reports/define-write.ts";
import { applyDefinition } from "../task-updates/apply-definition.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { tellAssignee } from "../task-updates/tell-assignee.ts";
import { viewTask } from "../task-views/task-view.ts";
import { ifUpdatedAt, requireUnchanged } from "../tasks/common-fields.ts";
import { requireMayManage } from "../tasks/task-permissions.ts";
import { loadTask, requireStatus } from "../tasks/tasks.ts";

export const admitTask = defineWrite({
  summary: "Let a task out of triage, so that it can be started",
  fields: () => ({ task: taskId(), if_updated_at: ifUpdatedAt() }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    requireUnchanged(task, input.if_updated_at);
    requireStatus(task, task.admitted ? [] : ["triage", "cancelled"], "admitted");
    await requireInForce(context, task);
    const objection = gateObjection(context, task);
    if (objection && !isOwner(context)) {
      const hint = `Give it what it lacks with vouch edit ${task.ref}, or ask ${context.settings.owner}, who may admit it as it is.`;
      throw new VouchError("not_allowed", `${task.ref} cannot be admitted: ${objection}.`, hint);
    }
    requireMayManage(context, task, "admit");
    const event = await recordEvent(context, task.id, { type: "admitted", past_gate: objection !== null });
    const admitted = await saveTask(context, task, { status: "todo", admitted: 1, reason: null, finished_at: null });
    if (task.assignee !== null) await tellAssignee(context, admitted, { name: task.assignee }, event);
    return viewTask(context, admitted);
  },
});

export const retryTask = defineWrite({
  summary: "Put a failed or cancelled task back among the open ones, under its definition as it is now in force",
  fields: () => ({ task: taskId() }),
  async handler(context: Context, input, project: ProjectChecks | undefined) {
    const old = await loadTask(context, input.task);
    requireStatus(old, ["failed", "cancelled"], "retried");
    if (old.status === "cancelled") requireMayManage(context, old, "bring back");
    const current = old.definition === null ? undefined : await readableInForce(context, nameIn(old.definition));
    if (old.definition !== null && !current) throw outOfForce(old);
    await recordEvent(context, old.id, { type: "retried" });
    const task = current ? await applyDefinition(context, old, current, project) : old;
    const status = task.admitted ? "todo" : "triage";
    return viewTask(context, await saveTask(context, task, { status, reason: null, finished_at: null }));
  },
});
