import type * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import type { Requester, ReviewAnswer } from "../../core/measurement/model-facts.ts";
import type { ExaminedText } from "../../core/measurement/work-facts.ts";
import type { ModelCallStart, Prompt } from "../../core/model-call/model-call.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { requireWritable } from "../access/write-access.ts";
import { requireMeasured } from "../context/context.ts";
import { defineWorkStep, type InputWith, type WorkContext } from "../work/work-context/work-context.ts";
import { currentReceipt, keepReceipt, type Receipted } from "../work/work-context/work-receipts.ts";
import { tellOfBudget } from "./budget.ts";
import { requireMaySendToModel } from "./clearance.ts";
import { takeLease } from "./model-call-leases.ts";
import { type Opinion, recordOpinion } from "./opinions.ts";

/** A review as it stands at this moment, for this reader. */
export interface PreparedReview<Report> {
  /** A hash of all that the prompt and the report rest on. */
  fingerprint: string;
  prompt: Prompt;
  /** The sources whose text is in the prompt. */
  sources: string[];
  /** Checks a model's answer, and says what follows from it. */
  reportOn(text: string): Report;
}

export type FreshReport<Report> = Report & {
  /** The model that served the call, which may not be the one that was asked for. */
  model: string;
};

/**
 * The two operations of a fresh review. The model is asked between them, so both prepare the review, and the second
 * refuses if it has changed.
 */
export function freshReview<Fields extends z.core.$ZodLooseShape, Report extends { outcome: Opinion["outcome"] }>(
  review: Opinion["review"],
  fields: () => Fields,
  prepare: (
    workContext: WorkContext,
    input: InputWith<Fields>,
    file: ExaminedText | undefined,
  ) => Promise<PreparedReview<Report>>,
) {
  type Kept = Receipted<FreshReport<Report>>;

  async function open(workContext: WorkContext, input: InputWith<Fields>, { judge, file }: Requester) {
    requireWritable(workContext.context, workContext.task.space);
    const prepared = await prepare(workContext, input, file);
    // A review of an earlier revision costs a call too, so it gets a receipt of its own.
    const inputs = { docket: prepared.fingerprint, judge, time: String(workContext.asOf ?? "now") };
    return { prepared, inputs, request: fingerprint(inputs) };
  }

  return {
    begin: defineWorkStep({
      summary: `Give the receipt of a fresh ${review} review, or else the turn to ask a model for it`,
      fields,
      async handler(workContext, input, requester: Requester | undefined): Promise<ModelCallStart<Kept, string>> {
        const { prepared, inputs, request } = await open(workContext, input, requireMeasured(requester));
        const kept = await currentReceipt<FreshReport<Report>>(workContext, inputs);
        if (kept) return { kept };
        await requireMaySendToModel(workContext.context, workContext.task, prepared.sources);
        const taken = await takeLease(workContext.context, request);
        return "turn" in taken
          ? { ...taken, space: workContext.task.space, prompt: prepared.prompt, basis: request }
          : taken;
      },
    }),

    finish: defineWorkStep({
      summary: `Check a model's answer to a fresh ${review} review, and keep it as a receipt and an opinion`,
      fields,
      async handler(workContext, input, measured: ReviewAnswer | undefined): Promise<Kept> {
        const { basis, model, text, ...requester } = requireMeasured(measured);
        const { prepared, inputs, request } = await open(workContext, input, requester);
        if (request !== basis)
          throw new VouchError(
            "conflict",
            `The work of ${workContext.task.ref}, its requirements, a source or your access changed while the model was at it, so its answer was dropped.`,
            "Ask again.",
          );
        const report = { ...prepared.reportOn(text), model };
        if (workContext.asOf === undefined)
          await recordOpinion(workContext, { review, model, outcome: report.outcome });
        await tellOfBudget(workContext.context, workContext.task.space);
        return keepReceipt(workContext, inputs, report);
      },
    }),
  };
}
