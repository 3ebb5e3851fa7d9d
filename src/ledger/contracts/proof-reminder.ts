import * as z from "zod/mini";
import { HOUR } from "../../core/input/duration.ts";
import { name } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { Stopping } from "../../core/measurement/session-facts.ts";
import { isUnmet } from "../../core/verdict/verdict.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { subjectOf } from "../evidence/evidence.ts";
import { chosenContract } from "../evidence/session-contract.ts";
import { statusOf, type TaskStatusView } from "../proof/status.ts";
import type { Measurement } from "../requirements/index.ts";
import { saveSession } from "../sessions/sessions.ts";
import { relationToClaim } from "../tasks/claim-relation.ts";
import { callersClaims, ownClaims } from "../tasks/claims.ts";
import type { Claim } from "../tasks/tasks.ts";

// An agent that stops without proof is told so once for each state of its evidence.

const REMEMBERED = 10;

/** Where no prompt has been reported, a handoff this recent is taken to be what the agent is speaking of. */
const RECENT = HOUR;

const sessionRow = ({ db, session }: Context) =>
  db
    .selectFrom("sessions")
    .select(["asked_at", "reminded", "reminders"])
    .where("id", "=", session.id)
    .executeTakeFirst();

export interface ClaimedWork {
  /** The caller's contract and tasks, with those that they have just handed off without proof. */
  refs: string[];
  handed_off: string[];
  /** Whether the person has only asked a question. */
  is_answer: boolean;
  /** Whether the caller answers for their change with neither task nor contract. */
  is_unbound: boolean;
  /** How long ago they last let go of a task. What they changed before that was the task's. */
  left_ms_ago: number | null;
}

export const claimedWork = defineOperation({
  summary: "Name what the caller's word that it is done would be about",
  effect: "read",
  input: () => z.strictObject({}),
  async handler(context, _, stopping: Stopping | undefined): Promise<ClaimedWork> {
    const { caller, session, now } = context;
    const is_answer = session.mode !== "execute";
    if (session.mode === "read-only" || (is_answer && !stopping?.has_worked))
      return { refs: [], handed_off: [], is_answer, is_unbound: false, left_ms_ago: null };
    const isOwn = ({ subagent }: Pick<Claim, "subagent">) => !stopping?.is_guest || subagent === caller.subagent;
    const claims = await ownClaims(context);
    const open = claims.filter(({ relation, claim }) => relation === "holds" && isOwn(claim));
    const latest = await callersClaims(context)
      .where("ended_at", "is not", null)
      .$if(caller.session !== null, (query) => query.where("session", "=", caller.session))
      .orderBy("ended_at", "desc")
      .limit(REMEMBERED)
      .execute();
    const left = latest.filter((claim) => relationToClaim(claim, context) === "holds" && isOwn(claim));
    const askedAt = (await sessionRow(context))?.asked_at || now - RECENT;
    const ended = left.filter(({ ended_at, lost_because }) => (ended_at ?? 0) >= askedAt && lost_because === null);

    const among = (claims: Claim[]) =>
      visibleTasks(context)
        .select("id")
        .where("id", "in", [0, ...claims.map(({ task_id }) => task_id)])
        .orderBy("id", "desc");
    const held = await among(open.map(({ claim }) => claim))
      .where("status", "=", "doing")
      .execute();
    const handedOff = await among(ended)
      .where("status", "=", "done")
      .where("finished_by", "=", caller.name)
      .where("verdict", "in", ["unverified", "failing"])
      .execute();
    const contract = open.length === 0 ? await chosenContract(context) : undefined;
    const tasks = [...held, ...handedOff].map(({ id }) => taskRef(id));
    return {
      refs: [...(contract && isOwn(contract) ? [contract.ref] : []), ...tasks].slice(0, REMEMBERED),
      handed_off: handedOff.map(({ id }) => taskRef(id)),
      is_answer,
      is_unbound: claims.length === 0 && !contract && !stopping?.is_guest,
      left_ms_ago: left[0]?.ended_at ? now - left[0].ended_at : null,
    };
  },
});

export interface Reminder {
  status: TaskStatusView | null;
  is_proven: boolean;
}

export const remindOnce = defineOperation({
  summary: "Give the status to remind the caller of, unless there is proof or they have been told",
  effect: "write",
  input: () => z.strictObject({ task: name() }),
  async handler(context, input, measurement: Measurement | undefined): Promise<Reminder> {
    const subject = await subjectOf(context, input.task);
    const status = await statusOf(context, subject, measurement);
    const unmet = status.requirements.filter(isUnmet);
    const { reminded = null, reminders = 0 } = (await sessionRow(context)) ?? {};
    const told: [string, string][] = JSON.parse(reminded ?? "[]");
    // A task brings what needs review to a person. With none, only the agent can.
    const isUnreviewed = status.contract?.is_implied && status.verdict === "needs-review";
    const evidence = isUnreviewed ? reviewCycle(status) : evidenceCycle(status, measurement);
    const isTold = told.some(([ref, known]) => ref === input.task && known === evidence);
    if ((unmet.length === 0 && !isUnreviewed) || isTold || reminders >= LIMITS.proofReminders)
      return { status: null, is_proven: unmet.length === 0 };

    const kept = told.filter(([ref]) => ref !== input.task).slice(-REMEMBERED);
    await saveSession(context, {
      reminded: JSON.stringify([...kept, [input.task, evidence]]),
      reminders: reminders + 1,
    });
    if (subject.task) await recordEvent(context, subject.task.id, { type: "reminded", verdict: status.verdict });
    return { status, is_proven: false };
  },
});

/** A key for what needs review, which further edits and runs leave as it is. */
const reviewCycle = ({ requirements }: TaskStatusView): string =>
  JSON.stringify(requirements.flatMap(({ concerns }) => concerns.map(({ id }) => id)));

/**
 * A key for the state of the evidence. It changes with any edit, run or new contract, but not with what the agent says
 * or reads.
 */
function evidenceCycle({ requirements, contract }: TaskStatusView, measurement: Measurement | undefined): string {
  return JSON.stringify([
    contract?.id,
    requirements.map(({ name, state, run }) => [name, state, run?.id]),
    measurement?.checks.map((check) => "inputs" in check && check.inputs.source),
  ]);
}
