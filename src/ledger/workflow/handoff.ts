import type * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { filled, line, optional } from "../../core/input/input-fields.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { CodeLocation } from "../../core/measurement/kept-content.ts";
import { isWorker } from "../../core/task/definition.ts";
import { describeWait, OPEN_STATUSES } from "../../core/task/task.ts";
import type { Trail } from "../../core/task/trail.ts";
import {
  awaitsOthers,
  awaitsWitness,
  isUnmet,
  type Requirement,
  type Verdict,
  verdictOf,
} from "../../core/verdict/verdict.ts";
import { someOf, unique } from "../../util/text/text.ts";
import { isPerson, requirePerson } from "../access/permissions.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { requireInForce } from "../definitions/capabilities.ts";
import { gistOf } from "../entries/report-record.ts";
import { recordEvent } from "../events/events.ts";
import { checkWakes, mentionOnTask } from "../notifications/mentions.ts";
import type { Recipient } from "../notifications/notifications.ts";
import { judge, judgeCheckout, workOf } from "../proof/judge.ts";
import { fileReport } from "../reports/reports.ts";
import type { Measurement } from "../requirements/index.ts";
import { demandedWitness, isWitness } from "../requirements/witness.ts";
import { indexTask, saveTask } from "../task-updates/task-updates.ts";
import { endClaims, notHolder, ownClaim, useClaim } from "../tasks/claims.ts";
import { prerequisitesOf, recountDependents, waitOf } from "../tasks/dependencies.ts";
import { claimsOf, type HandoffBody, saveHandoff } from "../tasks/handoff-record.ts";
import { requireWorkedLongEnough } from "../tasks/policies.ts";
import { requireStatus, type Task } from "../tasks/tasks.ts";
import { adoptEarlyWitness } from "../witness/witness.ts";
import { announceHandoff, announceReady } from "./handoff-news.ts";
import { requireNotWaiting } from "./start.ts";

export const handoffFields = () => ({
  handoff_notes: optional(filled(), "What you did"),
  waive: optional(line(), "Finish without proof, for this reason (people only)"),
});

export type HandoffInput = z.output<z.ZodMiniObject<ReturnType<typeof handoffFields>>> & {
  mentions?: string[] | undefined;
  trail?: Trail | undefined;
};

/** The caller's checkout at the moment of a handoff. */
export interface HandoffFacts {
  measurement?: Measurement | undefined;
  code?: CodeLocation | undefined;
  by_worker?: boolean;
}

export interface Finished {
  task: Task;
  now_ready: string[];
  report_id?: string | undefined;
}

export async function handOff(
  context: Context,
  task: Task,
  input: HandoffInput,
  facts: HandoffFacts = {},
): Promise<Finished> {
  const { trail = {} } = input;
  const what = input.handoff_notes ?? gistOf(trail);
  if (!what) {
    throw new VouchError("invalid_input", "A handoff says what was done.", `Add it: vouch done ${task.ref} -m "…"`);
  }
  requireStatus(task, ["todo", "doing", "blocked"], "handed off");
  if (input.waive !== undefined) requirePerson(context, "waive proof");
  else await requireInForce(context, task);
  // Later tasks start from the worker's commit, so only the worker may hand off, once it has made that commit.
  if (isWorker(context.caller) && !facts.by_worker) {
    const hint = "End your turn with a summary of what you did. The worker then runs the checks and hands off.";
    throw new VouchError("not_allowed", `A worker holds ${task.ref} for you.`, hint);
  }
  const own = await ownClaim(context, task);
  if (own) await useClaim(context, own);
  else await requireMayFinishUnheld(context, task, input);
  if (own && input.waive === undefined) requireWorkedLongEnough(context, task, own.claim);
  const awaited = task.waiting > 0 && describeWait(waitOf(task, await prerequisitesOf(context, [task.id])));
  if (awaited) context.tell("DEPENDENCY_UNFINISHED", `It comes after ${awaited}, which is not done.`);

  const who = context.caller.name;
  const work = await workOf(context, task);
  const requirements = [
    ...(await judgeCheckout(context, task, { measurement: facts.measurement, work })),
    ...(input.waive === undefined ? demandedWitness(context, task) : []),
  ];
  const next = await mentionOnTask(context, task, input.mentions);
  const report_id = input.trail && (await fileReport(context, trail, [task.ref]));
  const body: HandoffBody = {
    report_id: report_id ?? null,
    what,
    ...claimsOf(trail),
    next: unique(next.map(({ name }) => name)),
    code: facts.code ?? null,
    verdict: verdictOf(requirements),
    requirements,
    work: work?.summary ?? null,
    not_covered: facts.measurement?.not_covered ?? [],
    waiver: input.waive === undefined ? null : { by: who, reason: input.waive },
  };
  const handoff = await saveHandoff(context, task, body);
  const event = await recordEvent(context, task.id, {
    type: "handed_off",
    handoff,
    verdict: body.verdict,
    waived: input.waive ?? null,
  });

  const others = task.claims.filter(({ id }) => id !== own?.claim.id);
  if (own) await endClaims(context, [own.claim]);
  await endClaims(context, others, `${who} handed it off.`);
  const told = await announceHandoff(context, task, { event, body, next, others });

  const handedOff = { ...task, finished_by: who, landings: null, landing_refusal: null };
  // A runner may have checked this content before it was handed off.
  const isWitnessed = await adoptEarlyWitness(context, handedOff, handoff, body);
  const judged = isWitnessed ? await judge(context, { ...handedOff, status: "review" }, undefined) : { requirements };
  const finished = await finishTask(context, handedOff, judged.requirements, body.waiver !== null, event);
  // A source may have changed already.
  if (work?.changedSources.length) context.changed.add(task.ref);
  const said = [what, ...body.remaining].join("\n");
  await Promise.all([indexTask(context, task), checkWakes(context, task, [...told, ...finished.woken], said)]);
  return { ...finished, report_id };
}

/** A person may finish a task that nobody holds, and may waive proof for one that somebody does. */
async function requireMayFinishUnheld(context: Context, task: Task, input: HandoffInput): Promise<void> {
  const isFree = task.holders.length === 0;
  if (!isPerson(context) || !(isFree || input.waive !== undefined)) throw await notHolder(context, task);
  if (isFree) await requireNotWaiting(context, task);
}

/** The only way to `done`: a handoff comes through here, and so does the approval of one that waited. */
export async function finishTask(
  context: Context,
  task: Task,
  requirements: Requirement[],
  waived: boolean,
  event: number,
): Promise<Finished & { woken: Recipient[] }> {
  const verdict = verdictOf(requirements);
  const { finished_by, landings, landing_refusal } = task;
  // The project's checks may change later, so the task keeps those that it was judged by.
  const checks = task.takes_project_checks && task.checks?.length ? task.checks : undefined;
  const settled = { verdict, reason: null, report: null, finished_by, landings, landing_refusal, checks };
  const autonomy = task.terms?.autonomy;
  const needsProof = (context.settings["gates.require_proof"] || autonomy === "checked") && verdict !== "verified";
  const needsWitness =
    context.settings["gates.require_witness"] && requirements.some((one) => isWitness(one) && one.state !== "passed");
  if (!waived && (needsProof || needsWitness || (autonomy === "supervised" && task.status !== "review"))) {
    // A model or a runner can only judge a handoff, so one that lacks nothing else is taken, and waits in review.
    const isAwaited = task.status === "review" ? awaitsWitness : awaitsOthers;
    const isWaiting = requirements.some(isAwaited) && !requirements.some(isUnmet);
    if (needsProof && verdict !== "needs-review" && !isWaiting)
      throw proofRequired(context, task, verdict, requirements);
    return { task: await saveTask(context, task, { ...settled, status: "review" }), now_ready: [], woken: [] };
  }
  const done = await saveTask(context, task, { ...settled, status: "done", finished_at: context.now });
  await recountDependents(context, task);
  if (task.status === "review") await recordEvent(context, task.id, { type: "finished", verdict });

  const subtasks = visibleTasks(context).select("id").where("parent_id", "=", task.id).orderBy("id");
  const [open, readied] = await Promise.all([
    subtasks.where("status", "in", OPEN_STATUSES).execute(),
    announceReady(context, task, event),
  ]);
  if (open.length > 0)
    context.tell("OPEN_SUBTASKS", `Subtasks still open: ${someOf(open.map(({ id }) => taskRef(id)))}.`);
  return { task: done, ...readied };
}

function proofRequired({ settings }: Context, task: Task, verdict: Verdict, requirements: Requirement[]): VouchError {
  const unmet = [...requirements.filter(isUnmet), ...requirements.filter(awaitsOthers)];
  const why = unmet.length > 0 ? someOf(unmet.map(({ name, state }) => `${name}: ${state}`)) : "it has no requirements";
  const next = unmet[0]?.next ?? `vouch edit ${task.ref} --check NAME`;
  return new VouchError(
    "proof_required",
    `${task.ref} is ${verdict} (${why}), and ${settings["gates.require_proof"] ? "this ledger" : "its definition"} requires proof.`,
    `Next: ${next}. Or a person waives it: vouch done ${task.ref} -m "…" --waive REASON`,
  );
}
