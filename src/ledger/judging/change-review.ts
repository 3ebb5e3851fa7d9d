// The two operations of a model's review of a handoff. The model is asked between them.

import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { taskId } from "../../core/input/input-fields.ts";
import type { ChangeAnswer, ChangeRequest } from "../../core/measurement/model-facts.ts";
import type { ModelCallStart } from "../../core/model-call/model-call.ts";
import type { TaskStatus } from "../../core/task/task.ts";
import type { ChangeReview } from "../../core/verdict/change-review.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { requireWritable } from "../access/write-access.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { noteIn } from "../definitions/definitions.ts";
import { judge } from "../proof/judge.ts";
import { nextStep } from "../proof/status.ts";
import { viewTask } from "../task-views/task-view.ts";
import { changingCautions } from "../tasks/handoff-marks.ts";
import { handoffReviewOf, storedReport } from "../tasks/model-reviews.ts";
import { loadTask, requireStatus } from "../tasks/tasks.ts";
import { judgeAgain } from "../workflow/judge-again.ts";
import { tellOfBudget } from "./budget.ts";
import { changePrompt, readChangeAnswer } from "./change-question.ts";
import { requireMaySendToModel } from "./clearance.ts";
import { takeLease } from "./model-call-leases.ts";
import { recordOpinion } from "./opinions.ts";

export interface ReviewedChange extends ChangeReview {
  task: string;
  outcome: "findings" | "unverified" | "no-findings";
  /** Whether the answer had been paid for already. */
  reused: boolean;
  /** These three are the task's, with every answer about its handoff counted. */
  status: TaskStatus;
  verdict: Verdict;
  next: string | null;
}

const outcomeOf = ({ findings, unread }: ChangeReview): ReviewedChange["outcome"] =>
  findings.length > 0 ? "findings" : unread.length > 0 ? "unverified" : "no-findings";

const changedMeanwhile = (ref: string) =>
  new VouchError("conflict", `${ref} or its handoff changed during the review, so no answer was kept.`, "Ask again.");

async function prepare(context: Context, ref: string, { judge, handoff: id, files }: ChangeRequest) {
  const task = await loadTask(context, ref);
  requireWritable(context, task.space);
  requireStatus(task, ["review", "done"], "reviewed by a model");
  // The view decides what the caller may see, and labels the session.
  const { title, description, criteria, handoff } = await viewTask(context, task);
  if (handoff?.id !== id || handoff.code?.changes_total !== files.length) throw changedMeanwhile(task.ref);
  const { what, checked, not_checked, remaining } = handoff;
  const material = {
    task: { title, description, criteria },
    handoff: { what, checked, not_checked, remaining },
    files,
  };
  const prompt = changePrompt(material);
  return { context, task, handoff_id: id, material, prompt, request: fingerprint([task.ref, prompt, judge]) };
}

type Prepared = Awaited<ReturnType<typeof prepare>>;

async function keep({ context, task, handoff_id, request }: Prepared, review: ChangeReview): Promise<void> {
  const { model, ...report } = review;
  const opinion = { model, outcome: outcomeOf(review), handoff_id, request, report: storedReport(task, report) };
  await changingCautions(context, task, () => recordOpinion({ context, task }, { review: "change", ...opinion }));
  await judgeAgain(context, task);
}

async function replyOf({ context, task: { id } }: Prepared, review: ChangeReview, reused: boolean) {
  const task = await loadTask(context, id);
  const { verdict, requirements } = await judge(context, task, undefined);
  const next = await nextStep(context, task, requirements);
  return { task: task.ref, outcome: outcomeOf(review), reused, ...review, status: task.status, verdict, next };
}

export const beginChangeReview = defineOperation({
  summary: "Give what a model said of the same change, or else the turn to ask it",
  effect: "write",
  input: () => z.strictObject({ task: taskId() }),
  async handler(context, input, measured: ChangeRequest | undefined): Promise<ModelCallStart<ReviewedChange, string>> {
    const prepared = await prepare(context, input.task, requireMeasured(measured));
    const { task, prompt, request } = prepared;
    const earlier = await context.db
      .selectFrom("opinions")
      .selectAll()
      .where((opinion) => opinion.and({ task_id: task.id, request }))
      .orderBy("id", "desc")
      .executeTakeFirst();
    if (earlier) {
      const { outdated: _, ...review } = handoffReviewOf(task, earlier);
      // The same change, handed off again in the same words, gets the same answer.
      if (earlier.handoff_id !== prepared.handoff_id) await keep(prepared, review);
      return { kept: await replyOf(prepared, review, true) };
    }
    await requireMaySendToModel(context, task, task.definition === null ? [] : [noteIn(task.definition)]);
    const taken = await takeLease(context, request);
    return "turn" in taken ? { ...taken, space: task.space, prompt, basis: request } : taken;
  },
});

export const finishChangeReview = defineOperation({
  summary: "Check a model's answer about a change, and keep it with the handoff",
  effect: "write",
  input: () => z.strictObject({ task: taskId() }),
  async handler(context, input, measured: ChangeAnswer | undefined): Promise<ReviewedChange> {
    const { basis, model, text, ...asked } = requireMeasured(measured);
    const prepared = await prepare(context, input.task, asked);
    if (prepared.request !== basis) throw changedMeanwhile(prepared.task.ref);
    const review = { model, ...readChangeAnswer(text, prepared.material) };
    await keep(prepared, review);
    await tellOfBudget(context, prepared.task.space);
    return replyOf(prepared, review, false);
  },
});
