import { VouchError } from "../../core/errors/errors.ts";
import { parseRef } from "../../core/input/refs.ts";
import type { Answered, Opening, Prompt } from "../../core/model-call/model-call.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { wholeRestrictionOf } from "../tasks/task-permissions.ts";
import { requireWritable } from "../access/roles.ts";
import { findEntry } from "../entries/entries.ts";
import { required } from "../context/context.ts";
import type { Target } from "../work/artifact/audits.ts";
import { type Desk, defineWorkStep, type InputWith } from "../work/work-context/work-context.ts";
import { currentReceipt, keepReceipt, type Receipted } from "../work/work-context/receipts.ts";
import { tellOfBudget } from "./budget.ts";
import { type Opinion, recordOpinion } from "./opinions.ts";
import { takeTurn } from "./model-call-leases.ts";
import type * as z from "zod/mini";

/** A review as it stands at this moment, for this reader. */
export interface Docket<Report> {
  /** Of all that the prompt and the report rest on. */
  fingerprint: string;
  prompt: Prompt;
  /** The sources whose text is in the prompt. */
  sources: string[];
  /** Checks a model's answer, and says what follows from it. */
  reportOn(text: string): Report;
}

export interface Requester {
  /** A hash of the model that is asked, with its address and settings. */
  judge: string;
  file?: Target | undefined;
}

export type FreshReport<Report> = Report & {
  /** The one that served the call, which may not be the one that was asked for. */
  model: string;
};

/** What a reader may see is theirs to pass on, as they could by hand, unless it is classified. */
async function requireMayLeave({ context, task }: Desk, sources: readonly string[]): Promise<void> {
  const { settings, session } = context;
  const levels: [what: string, level: number][] = [[task.ref, task.level]];
  for (const ref of sources) {
    const entry = await findEntry(context, parseRef(ref));
    if (entry) levels.push([ref, (await wholeRestrictionOf(context, entry)).level]);
  }
  levels.push(["What this session has read", session.level]);
  const limit = settings["models.clearance"];
  const [what, level = 0] = levels.find(([, level]) => level > CLASSIFICATIONS.indexOf(limit)) ?? [];
  if (what === undefined) return;
  throw new VouchError(
    "not_allowed",
    `${what} is ${CLASSIFICATIONS[level]}, and models are cleared only for what is ${limit}.`,
    `${settings.owner} can allow it with: vouch config set models.clearance ${CLASSIFICATIONS[level]}`,
  );
}

/** The two operations of a fresh review. The model is asked between them, so both make the docket and must find it the same. */
export function freshReview<Fields extends z.core.$ZodLooseShape, Report extends { outcome: Opinion["outcome"] }>(
  review: Opinion["review"],
  fields: () => Fields,
  docketOf: (desk: Desk, input: InputWith<Fields>, file: Target | undefined) => Promise<Docket<Report>>,
) {
  type Kept = Receipted<FreshReport<Report>>;

  async function open(desk: Desk, input: InputWith<Fields>, { judge, file }: Requester) {
    requireWritable(desk.context, desk.task.space);
    const docket = await docketOf(desk, input, file);
    // A look into the past is paid for too, so it has a receipt, apart from the present's.
    const inputs = { docket: docket.fingerprint, judge, time: String(desk.asOf ?? "now") };
    return { docket, inputs, request: fingerprint(inputs) };
  }

  return {
    begin: defineWorkStep({
      summary: `Give the receipt of a fresh ${review} review, or else the turn to ask a model for it`,
      fields,
      async handler(desk, input, requester: Requester | undefined): Promise<Opening<Kept, string>> {
        const { docket, inputs, request } = await open(desk, input, required(requester));
        const kept = await currentReceipt<FreshReport<Report>>(desk, inputs);
        if (kept) return { kept };
        await requireMayLeave(desk, docket.sources);
        const taken = await takeTurn(desk.context, request);
        return "turn" in taken ? { ...taken, space: desk.task.space, prompt: docket.prompt, basis: request } : taken;
      },
    }),

    finish: defineWorkStep({
      summary: `Check a model's answer to a fresh ${review} review, and keep it as a receipt and an opinion`,
      fields,
      async handler(desk, input, measured: (Requester & Answered<string>) | undefined): Promise<Kept> {
        const { basis, model, text, ...requester } = required(measured);
        const { docket, inputs, request } = await open(desk, input, requester);
        if (request !== basis)
          throw new VouchError(
            "conflict",
            `The work of ${desk.task.ref}, its requirements, a source or your access changed while the model was at it, so its answer was dropped.`,
            "Ask again.",
          );
        const report = { ...docket.reportOn(text), model };
        if (desk.asOf === undefined) await recordOpinion(desk, { review, model, outcome: report.outcome });
        await tellOfBudget(desk.context, desk.task.space);
        return keepReceipt(desk, inputs, report);
      },
    }),
  };
}
