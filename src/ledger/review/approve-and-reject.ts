import { VouchError } from "../../core/errors/errors.ts";
import { line, optional, taskId } from "../../core/input/input-fields.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { verdictOf } from "../../core/verdict/verdict.ts";
import { someOf } from "../../util/text/text.ts";
import { saveApprovals } from "../alterations/approvals.ts";
import { recordEvent } from "../events/events.ts";
import { holdersOf, notify } from "../notifications/notifications.ts";
import { saveReview } from "../proof/approvals.ts";
import { judge } from "../proof/judge.ts";
import { defineWrite } from "../reports/define-write.ts";
import type { Measurement } from "../requirements/index.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { requireMayApprove } from "../tasks/task-permissions.ts";
import { loadTask, requireStatus } from "../tasks/tasks.ts";
import { finishTask } from "../workflow/handoff.ts";
import { viewMoved } from "../workflow/set-status.ts";
import { settleCarriers } from "./carriers.ts";
import { ifKey, requireKey } from "./review-key.ts";

export const approveWork = defineWrite({
  summary: "Approve a task's work. That settles what needs review, and nothing that failed or was never run",
  fields: () => ({
    task: taskId(),
    message: optional(line(), "A remark to keep with the approval"),
    if_key: ifKey(),
  }),
  async handler(context, input, measurement: Measurement | undefined) {
    const task = await loadTask(context, input.task);
    requireStatus(task, ["doing", "blocked", "review", "done"], "approved");
    await requireMayApprove(context, task);
    const handoff = isHandedOff(task.status) ? await latestHandoff(context, task) : null;
    const judgement = await judge(context, task, measurement);
    const waiting = judgement.requirements.filter(({ state }) => state === "needs-review");
    // Before a handoff, work can be approved only once review is all that it lacks.
    if (!handoff && judgement.verdict !== "needs-review") {
      const message = `${task.ref} has not been handed off and is ${judgement.verdict}, so nothing in it is up for review.`;
      throw new VouchError("wrong_status", message, `See where it stands with: vouch status ${task.ref}`);
    }

    const review_key = await requireKey(task, judgement, input.if_key);

    const message = input.message ?? null;
    const own_work = await saveReview(context, task, { decision: "approved", handoff, message, accepted: waiting });
    const concerns = waiting.flatMap((requirement) => requirement.concerns);
    const isShared = await saveApprovals(context, concerns, { task: task.id, space: task.space, own_work, message });
    const event = await recordEvent(context, task.id, {
      type: "approved",
      requirements: waiting.map(({ name }) => name),
      own_work,
      message,
    });
    const told = `${context.caller.name} approved ${task.ref}${message ? `: ${message}` : "."}`;
    await notify(
      context,
      { event, about: task },
      { to: [handoff?.by, ...holdersOf(task.holders)], code: "APPROVED", message: told },
    );

    const { requirements } = await judge(context, task, measurement);
    const moved =
      task.status === "review"
        ? await finishTask(context, task, requirements, false, event)
        : { task: await saveTask(context, task, { verdict: verdictOf(requirements) }), now_ready: [] };
    const others = isShared ? await settleCarriers(context, task.id) : [];
    if (others.length > 0) context.tell("APPROVED", `That also settles ${someOf(others)}, with the same lines.`);
    return { ...(await viewMoved(context, moved)), review_key };
  },
});
