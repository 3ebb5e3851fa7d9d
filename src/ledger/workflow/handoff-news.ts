import { isPersonKey } from "../../core/operation/caller.ts";
import { clip } from "../../util/text/text.ts";
import { mayRead } from "../access/reader.ts";
import type { Context } from "../context/context.ts";
import { creatorOf, holdersOf, notify, type Recipient } from "../notifications/notifications.ts";
import { scheduleAfterWaiting } from "../notifications/schedule.ts";
import { isReady } from "../tasks/dependencies.ts";
import type { HandoffBody } from "../tasks/handoff-record.ts";
import { type Claim, type Task, withClaims } from "../tasks/tasks.ts";

// Who hears of a handoff.

export interface HandedOff {
  event: number;
  body: HandoffBody;
  /** Those whom the handoff names as next. */
  next: Recipient[];
  /** The claims that the handoff ended, other than the caller's. */
  others: Claim[];
}

/** Asks whoever is next and whoever must review, and informs the task's creator and co-claimants. Returns them all. */
export async function announceHandoff(
  context: Context,
  task: Task,
  { event, body, next, others }: HandedOff,
): Promise<Recipient[]> {
  const { caller, settings } = context;
  const remains = body.remaining.length > 0 ? ` (remaining: ${clip(body.remaining.join("; "), 100)})` : "";
  const message = `${caller.name} handed off ${task.ref}, ${body.verdict}: ${clip(body.what, remains ? 140 : 240)}${remains}`;
  const creator = await creatorOf(context, task);
  const isSupervised = task.terms?.autonomy === "supervised" && body.waiver === null;
  const reviewers =
    body.verdict === "needs-review" || isSupervised ? [isPersonKey(task.creator) ? creator : settings.owner] : [];
  const cause = { event, about: task };
  // This is a separate notification, since a reviewer who is also next must get both.
  const asked = await notify(context, cause, {
    to: reviewers,
    code: "REVIEW",
    message,
    closer: `vouch approve ${task.ref}`,
  });
  const hearers = [creator, ...holdersOf(others)].filter(
    ({ name }) => !asked.some((reviewer) => reviewer.name === name),
  );
  const told = await notify(
    context,
    cause,
    { to: next, code: "HANDOFF", message, closer: `vouch ack ${task.ref}`, is_mention: true },
    { to: hearers, code: "HANDOFF", message },
  );
  return [...asked, ...told];
}

/**
 * Tells the assignees of the tasks that are now ready. That includes tasks hidden from the caller, which the reply
 * leaves out.
 */
export async function announceReady(context: Context, task: Task, event: number) {
  const { db, reader } = context;
  const dependents = db.selectFrom("dependencies").select("task_id").where("after_id", "=", task.id);
  const rows = await db
    .selectFrom("tasks")
    .selectAll()
    .where("id", "in", dependents)
    .where((dependent) => isReady(context, dependent))
    .orderBy("id")
    .execute();
  const [now_ready, woken]: [string[], Recipient[]] = [[], []];
  for (const ready of await withClaims(context, rows)) {
    await scheduleAfterWaiting(context, ready);
    const message = `${ready.ref} is ready for you, now that ${task.ref} is done.`;
    const told = await notify(context, { event, about: ready }, { to: [ready.assignee], code: "READY", message });
    if (!mayRead(reader, ready)) continue;
    now_ready.push(ready.ref);
    woken.push(...told);
  }
  return { now_ready, woken };
}

/** Tells those who are building on a task that it is done no longer. */
export async function announceReopening(context: Context, task: Task, event: number): Promise<void> {
  const dependents = context.db.selectFrom("dependencies").select("task_id").where("after_id", "=", task.id);
  const rows = await context.db
    .selectFrom("tasks")
    .selectAll()
    .where("id", "in", dependents)
    .where("status", "in", ["doing", "blocked"])
    .orderBy("id")
    .execute();
  for (const later of await withClaims(context, rows)) {
    const message = `${task.ref} was sent back and is open again, so ${later.ref} waits on it once more.`;
    await notify(context, { event, about: later }, { to: holdersOf(later.claims), code: "REOPENED", message });
  }
}
