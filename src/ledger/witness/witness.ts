// Keeps what a runner found of a handoff. A server takes a holder's word for its runs, and a runner is who checks that word.

import { DAY } from "../../core/input/duration.ts";
import type { WitnessFacts } from "../../core/measurement/witness-facts.ts";
import { type ActorKey, actorName } from "../../core/operation/caller.ts";
import { hasValidPass, type Requirement, restsOnRuns } from "../../core/verdict/verdict.ts";
import { insert } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { closing } from "../notifications/items.ts";
import { ask } from "../notifications/notifications.ts";
import { describeFailure, isSameRun } from "../requirements/witness.ts";
import { undismiss } from "../tasks/handoff-marks.ts";
import type { HandoffBody, WitnessBody } from "../tasks/handoff-record.ts";
import type { Task } from "../tasks/tasks.ts";

/** What a runner found, before it is held against a handoff. */
export type Finding = Omit<WitnessFacts, "of">;

/** How long a finding waits for a handoff of its content. */
const KEPT_FOR = 7 * DAY;

function disagreementOf(
  task: Task,
  own: readonly Requirement[],
  { checks }: Finding,
  runner: string,
  isExact: boolean,
) {
  const [runs, holder] = [own.filter(restsOnRuns), task.finished_by];
  const failed = checks.find(({ passed }) => !passed);
  if (failed)
    return runs.length > 0 && runs.every(hasValidPass)
      ? `${holder} reported a pass, and ${runner} saw ${describeFailure(failed)}`
      : null;
  const passed = checks.find(
    (check) =>
      isSameRun(task, isExact, check) && runs.some(({ name, state }) => name === check.name && state === "failed"),
  );
  return passed ? `${passed.name} failed for ${holder}, and passed for ${runner} on the same files` : null;
}

interface Witnessing {
  actor: ActorKey;
  finding: Finding;
  is_exact: boolean;
}

export async function saveWitness(
  context: Context,
  task: Task,
  handoff: Pick<HandoffBody, "requirements"> & { id: number },
  { actor, finding, is_exact }: Witnessing,
): Promise<void> {
  const { db, now } = context;
  const passed = finding.checks.every((check) => check.passed);
  const disagreement = disagreementOf(task, handoff.requirements, finding, actorName(actor), is_exact);
  const body = JSON.stringify({ ...finding, passed, is_exact, disagreement } satisfies WitnessBody);
  await insert(db, "witnesses", { task_id: task.id, handoff_id: handoff.id, actor, body, at: now });
  await db
    .updateTable("handoffs")
    .set({ is_contradicted: disagreement ? 1 : 0 })
    .where("id", "=", handoff.id)
    .execute();
  const asRunner = { ...context, caller: { ...context.caller, kind: "agent", name: actorName(actor) } } as const;
  const event = await recordEvent(asRunner, task.id, { type: "witnessed", commit: finding.commit, passed });
  await closing(db, now).where("task_id", "=", task.id).where("code", "=", "DISAGREEMENT").execute();
  if (!disagreement) return;
  await undismiss(context, handoff.id, "DISAGREEMENT");
  const told = { code: "DISAGREEMENT", message: `${task.ref}: ${disagreement}.` } as const;
  const [creator, cause] = [actorName(task.creator), { event, about: task }];
  const closer = `vouch reject ${task.ref} --reason "…"`;
  await ask(context, cause, creator, { ...told, closer });
  if (task.finished_by !== creator) await ask(context, cause, task.finished_by, told);
}

export async function saveEarlyWitness({ db, now }: Context, actor: ActorKey, tree: string, finding: Finding) {
  const early = db.deleteFrom("witnesses").where("handoff_id", "is", null);
  await early.where((row) => row.or([row("tree", "=", tree), row("at", "<", now - KEPT_FOR)])).execute();
  await insert(db, "witnesses", { tree, actor, body: JSON.stringify(finding), at: now });
}

/** Returns whether a runner had already judged the handoff's very files. */
export async function adoptEarlyWitness(context: Context, task: Task, id: number, body: HandoffBody): Promise<boolean> {
  if (!body.code) return false;
  const early = await context.db
    .selectFrom("witnesses")
    .select(["actor", "body"])
    .where("handoff_id", "is", null)
    .where("tree", "=", body.code.tree)
    .where("at", ">=", context.now - KEPT_FOR)
    .executeTakeFirst();
  if (early)
    await saveWitness(context, task, { ...body, id }, { ...early, finding: JSON.parse(early.body), is_exact: true });
  return early !== undefined;
}
