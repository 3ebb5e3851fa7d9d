import { VouchError } from "../../core/errors/errors.ts";
import { taskId } from "../../core/input/input-fields.ts";
import { recordEvent } from "../events/events.ts";
import { enterSpace } from "../membership/membership.ts";
import { creatorOf, notify } from "../notifications/notifications.ts";
import { defineWrite } from "../reports/define-write.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { viewTask } from "../task-views/task-view.ts";
import { endClaims, ownClaim } from "../tasks/claims.ts";
import { reason } from "../tasks/common-fields.ts";
import { requireMayHold } from "../tasks/policies.ts";
import { loadTask, requireReason, requireStatus } from "../tasks/tasks.ts";
import { requireUnassigned, startTask } from "./start.ts";

export const acceptTask = defineWrite({
  summary: "Agree to do a task, without starting it yet. With a reason, take it from whoever has it",
  fields: () => ({ task: taskId(), reason: reason("Why you take it from another") }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    requireStatus(task, ["todo", "doing", "blocked"], "accepted");
    await requireMayHold(context);
    if (task.holders.length > 0 && !(await ownClaim(context, task))) {
      return viewTask(context, await startTask(context, task, input.reason));
    }
    const who = context.caller.name;
    if (task.assignee === who && task.accepted_at !== null) return viewTask(context, task);
    if (input.reason === undefined) requireUnassigned(context, task, "accept");
    const event = await recordEvent(context, task.id, { type: "accepted", reason: input.reason ?? null });
    const message = `${who} took ${task.ref}, which was assigned to you: ${input.reason}`;
    await notify(context, { event, about: task }, { to: [task.assignee], code: "TAKEN", message });
    await enterSpace(context, task.space);
    return viewTask(context, await saveTask(context, task, { assignee: who, accepted_at: context.now }));
  },
});

export const rejectTask = defineWrite({
  summary: "Decline a task that was assigned to you",
  fields: () => ({ task: taskId(), reason: reason("Why you decline it") }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    const why = requireReason(input.reason, `vouch decline ${task.ref}`);
    requireStatus(task, ["todo", "blocked"], "declined");
    const who = context.caller.name;
    if (task.assignee !== who) {
      throw new VouchError(
        "not_allowed",
        `${task.ref} is not assigned to you.`,
        "See yours with: vouch list --assignee me",
      );
    }
    const own = await ownClaim(context, task);
    if (own) await endClaims(context, [own.claim]);
    const event = await recordEvent(context, task.id, { type: "declined", reason: why });
    const message = `${who} declined ${task.ref}: ${why}`;
    await notify(context, { event, about: task }, { to: [await creatorOf(context, task)], code: "DECLINED", message });
    return viewTask(context, await saveTask(context, task, { assignee: null, accepted_at: null }));
  },
});
