import * as z from "zod/mini";
import { actorName } from "../../core/caller.ts";
import { VouchError } from "../../core/errors.ts";
import { taskId } from "../../core/fields.ts";
import { quoted } from "../../core/text.ts";
import { type Context, defineOperation } from "../context.ts";
import { recordEvent } from "../events.ts";
import { notify } from "../talk/inbox.ts";
import { endClaims, ownClaim } from "./claims.ts";
import { reason } from "./fields.ts";
import { requireUnassigned, startTask } from "./start.ts";
import { loadTask, requireReason, requireStatus, saveTask, type Task } from "./task.ts";
import { viewTask } from "./view.ts";

export async function tellAssignee(context: Context, task: Task, event: number): Promise<void> {
  const message = `${context.caller.name} assigned you ${task.ref}, ${quoted(task.title)}. Start, accept or decline it.`;
  await notify(context, event, [task.assignee], "ASSIGNED", message);
}

export const acceptTask = defineOperation({
  summary: "Agree to do a task, without starting it yet. With a reason, take it from whoever has it",
  effect: "write",
  input: () => z.strictObject({ task: taskId(), reason: reason("Why you take it from another") }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    requireStatus(task, ["todo", "doing", "blocked"], "accepted");
    if (task.holders.length > 0 && !(await ownClaim(context, task))) {
      return viewTask(context, await startTask(context, task, input.reason));
    }
    const who = context.caller.name;
    if (task.assignee === who && task.accepted_at !== null) return viewTask(context, task);
    if (input.reason === undefined) requireUnassigned(context, task, "accept");
    const event = await recordEvent(context, task.id, { type: "accepted", reason: input.reason ?? null });
    await notify(
      context,
      event,
      [task.assignee],
      "TAKEN",
      `${who} took ${task.ref}, which was assigned to you: ${input.reason}`,
    );
    return viewTask(context, await saveTask(context, task, { assignee: who, accepted_at: context.now }));
  },
});

export const rejectTask = defineOperation({
  summary: "Decline a task that was assigned to you",
  effect: "write",
  input: () => z.strictObject({ task: taskId(), reason: reason("Why you decline it") }),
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
    await notify(context, event, [actorName(task.creator)], "DECLINED", `${who} declined ${task.ref}: ${why}`);
    return viewTask(context, await saveTask(context, task, { assignee: null, accepted_at: null }));
  },
});
