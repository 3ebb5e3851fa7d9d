import { VouchError } from "../../core/errors/errors.ts";
import { line, optional, taskId } from "../../core/input/input-fields.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { traitsOf } from "../../core/verdict/kind-traits.ts";
import { verdictOf } from "../../core/verdict/verdict.ts";
import { describeOutdated } from "../../core/work/work-summary.ts";
import { someOf } from "../../util/text/text.ts";
import { saveApprovals } from "../alterations/approvals.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { mentionsIn } from "../notifications/mentions.ts";
import { holdersOf, notify } from "../notifications/notifications.ts";
import { saveReview } from "../proof/approvals.ts";
import { type Judgement, judge } from "../proof/judge.ts";
import { forgetShown } from "../proof/shown.ts";
import { defineWrite } from "../reports/define-write.ts";
import type { Measurement } from "../requirements/index.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { saveDismissed } from "../tasks/handoff-marks.ts";
import { type Handoff, latestHandoff } from "../tasks/handoff-record.ts";
import { requireMayApprove } from "../tasks/task-permissions.ts";
import { loadTask, requireStatus, type Task } from "../tasks/tasks.ts";
import { type Finished, finishTask } from "../workflow/handoff.ts";
import { viewMoved } from "../workflow/set-status.ts";
import { settleCarriers } from "./carriers.ts";
import { ifKey, requireKey } from "./review-key.ts";

export const approveWork = defineWrite({
  summary: "Approve a task's work. That settles what needs review, and nothing that failed or was never run",
  fields: () => ({ task: taskId(), message: approvalMessage(), if_key: ifKey() }),
  async handler(context, input, measurement: Measurement | undefined) {
    const task = await loadTask(context, input.task);
    requireStatus(task, ["doing", "blocked", "review", "done"], "approved");
    await requireMayApprove(context, task);
    const judgement = await judge(context, task, measurement);
    // Before a handoff, work can be approved only once review is all that it lacks.
    if (!isHandedOff(task.status) && judgement.verdict !== "needs-review") {
      const message = `${task.ref} has not been handed off and is ${judgement.verdict}, so nothing in it is up for review.`;
      throw new VouchError("wrong_status", message, `See where it stands with: vouch status ${task.ref}`);
    }
    requireUpToDate(task, judgement, await latestHandoff(context, task));
    const review_key = await requireKey(context, task, judgement, input.if_key);
    const moved = await approve(context, task, judgement, input.message ?? null, measurement);
    return { ...(await viewMoved(context, moved)), review_key };
  },
});

/** Where work is required, an approval would otherwise vouch for values that its sources no longer bear out. */
function requireUpToDate({ ref }: Task, { outdated, requirements }: Judgement, handoff: Handoff | null): void {
  if (!outdated || handoff?.waiver || !requirements.some((one) => traitsOf(one).restsOn === "work")) return;
  const message = `${ref} cannot be approved: ${describeOutdated(outdated)}.`;
  throw new VouchError("proof_required", message, `Have it handed off again: vouch reject ${ref} --reason "…"`);
}

export const approvalMessage = () => optional(line(), "A remark to keep with the approval");

/** Records the approval of what `judgement` has up for review, and moves the task on. */
export async function approve(
  context: Context,
  task: Task,
  judgement: Judgement,
  message: string | null,
  measurement?: Measurement,
): Promise<Finished> {
  const handoff = isHandedOff(task.status) ? await latestHandoff(context, task) : null;
  const waiting = judgement.requirements.filter(({ state }) => state === "needs-review");
  const own_work = await saveReview(context, task, { decision: "approved", handoff, message, accepted: waiting });
  // The approval itself changes the key.
  await forgetShown(context, task.id);
  // A task without requirements stays unverified, and an approval is all the proof that it can get.
  if (handoff && judgement.requirements.length === 0) await saveDismissed(context, handoff.id, ["UNVERIFIED"]);
  if (handoff && judgement.outdated) await saveDismissed(context, handoff.id, ["OUTDATED"]);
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
    await mentionsIn(context, task, message ?? undefined, { code: "MENTION", message: told }),
    { to: [handoff?.by, ...holdersOf(task.holders)], code: "APPROVED", message: told },
  );

  const { requirements } = await judge(context, task, measurement);
  const moved =
    task.status === "review"
      ? await finishTask(context, task, requirements, false, event)
      : { task: await saveTask(context, task, { verdict: verdictOf(requirements) }), now_ready: [] };
  const others = isShared ? await settleCarriers(context, task.id) : [];
  if (others.length > 0) context.tell("APPROVED", `That also settles ${someOf(others)}, with the same lines.`);
  return moved;
}
