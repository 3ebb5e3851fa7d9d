import * as z from "zod/mini";
import { actorName } from "../../core/caller.ts";
import { VouchError } from "../../core/errors.ts";
import { filled, line, listOf, name, optional } from "../../core/fields.ts";
import { LIMITS } from "../../core/limits.ts";
import type { CodeLocation, Measurement } from "../../core/measurement.ts";
import { parseTaskId, taskRef } from "../../core/refs.ts";
import { OPEN_STATUSES } from "../../core/task.ts";
import { clip, someOf } from "../../core/text.ts";
import { type Requirement, type Verdict, verdictOf } from "../../core/verdict.ts";
import { isPerson, requirePerson } from "../access/permissions.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context.ts";
import { recordEvent } from "../events.ts";
import { judgeCheckout } from "../proof/judge.ts";
import { notify, notifyHolders } from "../talk/inbox.ts";
import { endClaims, notHolder, ownClaim, useClaim } from "./claims.ts";
import { dependentsOf, isReady, prerequisitesOf, recountDependents, unfinished } from "./dependencies.ts";
import { type HandoffBody, handoffBody, saveHandoff } from "./handoff-record.ts";
import { requireNotWaiting } from "./start.ts";
import { requireStatus, saveTask, type Task } from "./task.ts";

export const handoffFields = () => ({
  handoff_notes: optional(filled(), "What you did"),
  refs: optional(listOf(line()), "A PR, commit or file, as TARGET or VERB=TARGET"),
  checked: optional(listOf(line()), "What you checked yourself"),
  not_checked: optional(listOf(line()), "What you did not check"),
  remaining: optional(listOf(line()), "What remains to be done"),
  waive: optional(line(), "Finish without proof, for this reason (people only)"),
});

export type HandoffInput = z.output<z.ZodMiniObject<ReturnType<typeof handoffFields>>> & {
  mentions?: string[] | undefined;
};

/** The caller's checkout at the moment of a handoff. */
export interface HandoffFacts {
  measurement?: Measurement;
  code?: CodeLocation;
}

export interface Finished {
  task: Task;
  now_ready: string[];
}

export async function handOff(
  context: Context,
  task: Task,
  input: HandoffInput,
  facts: HandoffFacts = {},
): Promise<Finished> {
  if (input.handoff_notes === undefined) {
    throw new VouchError("invalid_input", "A handoff says what was done.", `Add it: vouch done ${task.ref} -m "…"`);
  }
  requireStatus(task, ["todo", "doing", "blocked"], "handed off");
  if (input.waive !== undefined) requirePerson(context, "waive proof");
  const own = await ownClaim(context, task);
  if (own) await useClaim(context, own);
  else await requireMayFinishUnheld(context, task, input);
  const waitsOn = unfinished(await prerequisitesOf(context, [task.id]));
  if (waitsOn.length > 0)
    context.tell("DEPENDENCY_UNFINISHED", `It comes after ${someOf(waitsOn)}, which is not done.`);

  const who = context.caller.name;
  const requirements = await judgeCheckout(context, task, facts.measurement);
  const body: HandoffBody = {
    what: input.handoff_notes,
    refs: (input.refs ?? []).map(parseHandoffRef),
    checked: input.checked ?? [],
    not_checked: input.not_checked ?? [],
    remaining: input.remaining ?? [],
    next: input.mentions ?? [],
    code: facts.code ?? null,
    verdict: verdictOf(requirements),
    requirements,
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
  const remains = body.remaining.length > 0 ? ` Remaining: ${clip(body.remaining.join("; "), 200)}` : "";
  const message = `${who} handed off ${task.ref}, ${body.verdict}: ${clip(body.what, 200)}${remains}`;
  await notify(context, event, [...body.next, actorName(task.creator)], "HANDOFF", message);
  await notifyHolders(context, event, others, "HANDOFF", message);
  return finishTask(context, task, requirements, body.waiver !== null);
}

/** A person may tick off a task that nobody holds, and may waive proof for one that somebody does. */
async function requireMayFinishUnheld(context: Context, task: Task, input: HandoffInput): Promise<void> {
  const isFree = task.holders.length === 0;
  if (!isPerson(context) || !(isFree || input.waive !== undefined)) throw await notHolder(context, task);
  if (isFree) await requireNotWaiting(context, task);
}

function parseHandoffRef(text: string): HandoffBody["refs"][number] {
  const [, verb = "relates_to", target = text] = /^([a-z][a-z_]*)=(.+)$/s.exec(text) ?? [];
  return { verb, link_or_id: target };
}

/** The only way to `done`: a handoff comes through here, and so does the approval of one that waited. */
export async function finishTask(
  context: Context,
  task: Task,
  requirements: Requirement[],
  waived: boolean,
): Promise<Finished> {
  const verdict = verdictOf(requirements);
  const settled = { verdict, reason: null, report: null };
  if (context.settings["gates.require_proof"] && !waived && verdict !== "verified") {
    if (verdict !== "needs-review") throw proofRequired(task, verdict, requirements);
    return { task: await saveTask(context, task, { ...settled, status: "review" }), now_ready: [] };
  }
  const done = await saveTask(context, task, { ...settled, status: "done", finished_at: context.now });
  await recountDependents(context, task);
  if (task.status === "review") await recordEvent(context, task.id, { type: "finished", verdict });

  const open = await visibleTasks(context)
    .select("id")
    .where("parent_id", "=", task.id)
    .where("status", "in", OPEN_STATUSES)
    .orderBy("id")
    .execute();
  if (open.length > 0)
    context.tell("OPEN_SUBTASKS", `Subtasks still open: ${someOf(open.map(({ id }) => taskRef(id)))}.`);
  const ready = await dependentsOf(context, task)
    .select("id")
    .where((dependent) => isReady(context, dependent))
    .execute();
  return { task: done, now_ready: ready.map(({ id }) => taskRef(id)) };
}

function proofRequired(task: Task, verdict: Verdict, requirements: Requirement[]): VouchError {
  const unmet = requirements.filter(({ state }) => state !== "passed" && state !== "needs-review");
  const why = unmet.length > 0 ? someOf(unmet.map(({ name, state }) => `${name}: ${state}`)) : "it has no requirements";
  const next = unmet[0]?.next ?? `vouch edit ${task.ref} --check NAME`;
  return new VouchError(
    "proof_required",
    `${task.ref} is ${verdict} (${why}), and this ledger requires proof.`,
    `Next: ${next}. Or a person waives it: vouch done ${task.ref} -m "…" --waive REASON`,
  );
}

export const prerequisiteCode = defineOperation({
  summary: "Where the code is of the done tasks that these tasks come after",
  effect: "read",
  input: () => z.strictObject({ tasks: listOf(name(), LIMITS.pageItems) }),
  async handler(context, input) {
    const { db } = context;
    const rows = await visibleTasks(context)
      .innerJoin("handoffs", "handoffs.task_id", "tasks.id")
      .select(["task_id", "body"])
      .where("status", "=", "done")
      .where(
        "tasks.id",
        "in",
        db.selectFrom("dependencies").select("after_id").where("task_id", "in", input.tasks.map(parseTaskId)),
      )
      .orderBy("handoffs.id")
      .execute();
    const latest = new Map(rows.map((row) => [taskRef(row.task_id), handoffBody(row).code]));
    return { items: [...latest].flatMap(([task, code]) => (code ? [{ task, code }] : [])) };
  },
});
