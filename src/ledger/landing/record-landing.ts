import * as z from "zod/mini";
import { isoTime } from "../../core/input/duration.ts";
import { line } from "../../core/input/input-fields.ts";
import { tryRef } from "../../core/input/refs.ts";
import type { Arrival, LandingFacts, Obstacle } from "../../core/measurement/landing-facts.ts";
import { describeObstacle } from "../../core/task/obstacle.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { requirePerson } from "../access/permissions.ts";
import { isPersonsName } from "../access/reader.ts";
import { isWritable } from "../access/write-access.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { ask } from "../notifications/notifications.ts";
import { reopenTask } from "../review/reopen.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { isPublic, loadTask, type Task } from "../tasks/tasks.ts";

export const recordLanding = defineOperation({
  summary: "Record which handoffs a branch has, and send back those that could not land on it",
  effect: "write",
  isForRunners: true,
  input: () => z.strictObject({ waive: z.optional(line()) }),
  async handler(context, { waive }, measured: LandingFacts | undefined) {
    const { branch, arrivals, refusals } = requireMeasured(measured);
    if (waive !== undefined) requirePerson(context, "land what is not verified");
    for (const { arrival, ...handoff } of arrivals) {
      const task = await unlessHandedOffAgain(context, handoff);
      if (task) await saveArrival(context, task, branch, arrival, waive);
    }
    const sent_back: string[] = [];
    for (const { obstacle, ...handoff } of refusals) {
      const task = await unlessHandedOffAgain(context, handoff);
      if (!task || !isHandedOff(task.status)) continue;
      await sendBack(context, task, branch, obstacle);
      sent_back.push(task.ref);
    }
    return { sent_back };
  },
});

async function unlessHandedOffAgain(context: Context, { task: ref, handoff }: { task: string; handoff: number }) {
  const task = await loadTask(context, ref);
  return isWritable(context, task.space) && (await latestHandoff(context, task))?.id === handoff ? task : undefined;
}

async function saveArrival(context: Context, task: Task, branch: string, arrival: Arrival | null, waive?: string) {
  const known = task.landings ?? [];
  const was = known.find((landing) => landing.branch === branch);
  if (was?.commit === arrival?.commit && was?.reverted === arrival?.reverted) return;
  const others = known.filter((landing) => landing.branch !== branch);
  const landings = arrival ? [...others, { ...arrival, branch, at: isoTime(context.now) }] : others;
  const isWaived = !arrival?.by_hand && (task.verdict !== "verified" || task.status !== "done");
  const waived = (isWaived && waive) || null;
  await recordEvent(
    context,
    task.id,
    arrival && !arrival.reverted
      ? { type: "landed", branch, commit: arrival.commit, by_hand: arrival.by_hand, waived }
      : { type: "unlanded", branch },
  );
  await saveTask(context, task, { landings: landings.length > 0 ? landings : null, landing_refusal: null });
}

/** Unlike a rejection, this is nobody's judgement of the work, so its approvals stay. */
async function sendBack(context: Context, task: Task, branch: string, found: Obstacle): Promise<void> {
  const obstacle = { ...found, with: await knownToItsReaders(context, task, found.with) };
  const reason = describeObstacle(obstacle);
  const event = await recordEvent(context, task.id, { type: "landing_refused", branch, reason, run: obstacle.run });
  const holder = task.finished_by as string;
  const mayHold = !(context.settings["policy.agents_only"] && (await isPersonsName(context, holder)));
  await reopenTask(context, task, event, {
    landing_refusal: { ...obstacle, branch, at: isoTime(context.now) },
    ...(mayHold && { assignee: holder }),
  });
  await ask(context, { event, about: task }, holder, {
    code: "LANDING_REFUSED",
    message: `${task.ref} could not land on ${branch}: it ${reason}.`,
    closer: `vouch start ${task.ref}`,
  });
}

async function knownToItsReaders(context: Context, task: Task, names: readonly string[]): Promise<string[]> {
  const known: string[] = [];
  for (const name of names) {
    // A commit's trailer may name a task of another ledger.
    const other = tryRef(name) ? await loadTask(context, name).catch(() => null) : undefined;
    const isAlike =
      other && other.space === task.space && other.audience === task.audience && other.level <= task.level;
    if (other === undefined || isAlike || (other?.space === task.space && isPublic(other))) known.push(name);
  }
  return known;
}
