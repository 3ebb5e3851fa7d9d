import { taskId } from "../../core/input/input-fields.ts";
import { describeRemark, placeOf } from "../../core/task/remark.ts";
import { plural } from "../../util/text/text.ts";
import { withdrawApprovals } from "../alterations/approvals.ts";
import { recordEvent } from "../events/events.ts";
import { mentionsIn } from "../notifications/mentions.ts";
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
import { remarksField, withLineTexts } from "./remarks.ts";
import { reopenTask } from "./reopen.ts";
import { ifKey, requireKey } from "./review-key.ts";

export const rejectHandoff = defineWrite({
  summary: "Reject a handoff, which reopens the task",
  fields: () => ({ task: taskId(), reason: reason("What is wrong with it"), remarks: remarksField(), if_key: ifKey() }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    const given = input.remarks ?? [];
    const byRemarks = given.length > 0 ? `See ${plural(given.length, "remark")} on its lines.` : undefined;
    const why = requireReason(input.reason ?? byRemarks, `vouch reject ${task.ref}`);
    requireStatus(task, ["review", "done"], "rejected");
    requireMayReject(context, task);
    await requireKey(context, task, await judge(context, task, undefined), input.if_key);
    const handoff = await latestHandoff(context, task);
    const remarks = await withLineTexts(context, task, handoff, given);
    await saveReview(context, task, { decision: "rejected", handoff, message: why, accepted: [], remarks });
    const event = await recordEvent(context, task.id, { type: "rejected", reason: why });
    // An item holds only a few sentences, so each remark is one.
    const rejected = `${context.caller.name} rejected ${task.ref}`;
    const said = [
      { words: why, message: `${rejected}: ${why}`, toMentioned: `${rejected}: ${why}` },
      ...remarks.map((remark) => ({
        words: remark.message,
        message: `${task.ref}, ${describeRemark(remark)}`,
        toMentioned: `${rejected}, at ${placeOf(remark)}: ${remark.message}`,
      })),
    ];
    for (const { words, message, toMentioned } of said)
      await notify(
        context,
        { event, about: task },
        { to: [handoff?.by], code: "REJECTED", message, closer: `vouch start ${task.ref}` },
        // As a rejection it would close as soon as the task is started again.
        await mentionsIn(context, task, words, { code: "MENTION", message: toMentioned }),
      );
    const reopened = await reopenTask(context, task, event);
    const approvedSince = await withdrawApprovals(context, task.id);
    if (approvedSince !== undefined) await unsettleCarriers(context, approvedSince);
    return viewTask(context, reopened);
  },
});
