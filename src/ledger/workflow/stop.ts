import { taskRef } from "../../core/input/refs.ts";
import { isWorker } from "../../core/task/definition.ts";
import { OPEN_STATUSES } from "../../core/task/task.ts";
import { someOf } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { passOnAnswers } from "../notifications/block-answers.ts";
import { checkWakes, mentionsIn } from "../notifications/mentions.ts";
import { creatorOf, notify, ownersOf } from "../notifications/notifications.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { endClaims, notHolder, type OwnClaim, ownClaim, useClaim } from "../tasks/claims.ts";
import { dependentsOf } from "../tasks/dependencies.ts";
import { mayManage, requireMayManage } from "../tasks/task-permissions.ts";
import { requireReason, requireStatus, type Task } from "../tasks/tasks.ts";

// The ways in which work on a task stops short of `done`.

export interface Stop {
  reason?: string | undefined;
  mentions?: string[] | undefined;
}

/** Releases the caller's claim. Those who may manage the task can also release another's claim, or lift its block. */
export async function releaseTask(context: Context, task: Task, stop: Stop): Promise<Task> {
  requireStatus(task, ["todo", "doing", "blocked"], "released");
  const own = await ownClaim(context, task);
  if (own) {
    await endClaims(context, [own.claim]);
    await announce(context, task, "released", stop);
    const shared = task.holders.some(({ id }) => id !== own.claim.id);
    if (shared) return saveTask(context, task, {});
    await endClaims(
      context,
      task.claims.filter(({ id }) => id !== own.claim.id),
    );
    // The task is unassigned too, or it would be ready only for the one who gave it up.
    const unassigned = task.assignee === context.caller.name && { assignee: null, accepted_at: null };
    return saveTask(context, task, { status: "todo", reason: null, ...unassigned });
  }
  if (task.status === "todo" || (task.holders.length > 0 && !mayManage(context, task)))
    throw await notHolder(context, task);
  if (task.holders.length > 0) requireReason(stop.reason, `vouch release ${task.ref}`);
  const event = await announce(context, task, "released", stop);
  if (task.status === "blocked") await passOnAnswers(context, task, event);
  await dismissHolders(context, task, undefined, "released", stop);
  return saveTask(context, task, { status: "todo", reason: null });
}

/**
 * A blocked task keeps its holder, who resumes it with `start`. A worker's claim ends, since its session never comes
 * back.
 */
export async function blockTask(context: Context, task: Task, stop: Stop): Promise<Task> {
  const reason = requireReason(stop.reason, `vouch block ${task.ref}`);
  requireStatus(task, ["todo", "doing", "blocked"], "blocked");
  const own = await ownClaim(context, task);
  if (own) await (isWorker(context.caller) ? endClaims(context, [own.claim]) : useClaim(context, own));
  else await requireMayStop(context, task, "block");
  const blocked = await saveTask(context, task, { status: "blocked", reason });
  await announce(context, blocked, "blocked", stop);
  return blocked;
}

export async function closeTask(
  context: Context,
  task: Task,
  status: "failed" | "cancelled",
  stop: Stop,
): Promise<Task> {
  const command = status === "failed" ? "fail" : "cancel";
  const reason = requireReason(stop.reason, `vouch ${command} ${task.ref}`);
  requireStatus(task, status === "failed" ? ["todo", "doing", "blocked"] : [...OPEN_STATUSES, "failed"], status);
  const own = await ownClaim(context, task);
  if (!own) await requireMayStop(context, task, command);
  await announce(context, task, status, stop);
  await dismissHolders(context, task, own, status, stop);

  const stranded = await dependentsOf(context, task).select("id").where("status", "in", OPEN_STATUSES).execute();
  if (stranded.length > 0) {
    const refs = someOf(stranded.map(({ id }) => taskRef(id)));
    context.tell(
      "DEPENDENTS_WAIT",
      `Still waiting on it: ${refs}. To free one, take ${task.ref} out of what it comes after.`,
      `vouch edit ID --drop-after ${task.ref}`,
    );
  }
  return saveTask(context, task, { status, reason, finished_at: context.now });
}

/** Checks that a caller who does not hold the task may stop it. */
async function requireMayStop(context: Context, task: Task, act: string): Promise<void> {
  if (task.holders.length > 0 && !mayManage(context, task)) throw await notHolder(context, task);
  if (task.assignee !== context.caller.name) requireMayManage(context, task, act);
}

const STOP_NOTICES = { released: "RELEASED", blocked: "BLOCKED", failed: "FAILED", cancelled: "CANCELLED" } as const;

async function announce(context: Context, task: Task, type: keyof typeof STOP_NOTICES, stop: Stop) {
  const event = await recordEvent(context, task.id, { type, reason: stop.reason ?? null });
  const what = type === "released" && task.holders.length > 1 ? `A claim on ${task.ref}` : task.ref;
  const message = `${what} was ${type} by ${context.caller.name}${stop.reason ? `: ${stop.reason}` : "."}`;
  const code = STOP_NOTICES[type];
  const closer = type === "blocked" ? `vouch note "…" --task ${task.ref}` : `vouch ack ${task.ref}`;
  const told = await notify(
    context,
    { event, about: task },
    await mentionsIn(context, task, stop.reason, { named: stop.mentions, code, message, closer }),
    { to: [type === "released" ? null : await creatorOf(context, task), ...ownersOf(task)], code, message },
  );
  if (type === "blocked" || type === "failed") await checkWakes(context, task, told, stop.reason ?? "");
  return event;
}

async function dismissHolders(context: Context, task: Task, own: OwnClaim | undefined, act: string, stop: Stop) {
  if (own) await endClaims(context, [own.claim]);
  const why = `it was ${act} by ${context.caller.name}${stop.reason ? `: ${stop.reason}` : "."}`;
  await endClaims(
    context,
    task.claims.filter(({ id }) => id !== own?.claim.id),
    why,
  );
}
