import { taskId } from "../../core/input/input-fields.ts";
import { withdrawApprovals } from "../alterations/approvals.ts";
import { recordEvent } from "../events/events.ts";
import { notify } from "../notifications/notifications.ts";
import { saveReview } from "../proof/approvals.ts";
import { judge } from "../proof/judge.ts";
import { defineWrite } from "../reports/define-write.ts";
import { viewTask } from "../task-views/task-view.ts";
import { reason } from "../tasks/common-fields.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { requireMayReject } from "../tasks/task-permissions.ts";
import { loadTask, requireReason, requireStatus } from "../tasks/tasks.ts";
import { unsettleCarriers } from "./carriers.ts";
import { reopenTask } from "./reopen.ts";

import { ifKey, requireKey } from "./review-key.ts";

export const rejectHandoff = defineWrite({
  summary: "Reject a handoff, which reopens the task",
  fields: () => ({ task: taskId(), reason: reason("What is wrong with it"), if_key: ifKey() }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    const why = requireReason(input.reason, `vouch reject ${task.ref}`);
    requireStatus(task, ["review", "done"], "rejected");
    requireMayReject(context, task);
    if (input.if_key !== undefined) await requireKey(task, await judge(context, task, undefined), input.if_key);
    const handoff = await latestHandoff(context, task);
    await saveReview(context, task, { decision: "rejected", handoff, message: why, accepted: [] });
    const event = await recordEvent(context, task.id, { type: "rejected", reason: why });
    const message = `${context.caller.name} rejected ${task.ref}: ${why}`;
    await notify(
      context,
      { event, about: task },
      { to: [handoff?.by], code: "REJECTED", message, closer: `vouch start ${task.ref}` },
    );
    const reopened = await reopenTask(context, task, event);
    const approvedSince = await withdrawApprovals(context, task.id);
    if (approvedSince !== undefined) await unsettleCarriers(context, approvedSince);
    return viewTask(context, reopened);
  },
});
