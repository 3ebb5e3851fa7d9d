// A model's reviews of Markdown against gates, and the editing workflows that build on them.

import * as z from "zod/mini";
import { defineOperation } from "../checkout/workspace/workspace.ts";
import { described, filled, line, listOf, name, optional, positive, text } from "../core/input/input-fields.ts";
import { LIMITS } from "../core/input/limits.ts";
import { BUDGET_FORM, parseBudget } from "../core/model-call/spend.ts";
import { parseTimeout } from "./review-runs/timeout.ts";

const scopeFields = (criteria: string) => ({
  notes: optional(listOf(line(), LIMITS.pageItems), "Markdown files, or folders of them"),
  recursive: optional(z.boolean(), "Take the notes in a folder's folders too"),
  criteria: optional(listOf(filled(LIMITS.pathLength)), criteria),
});

const statusInput = () =>
  z.strictObject({
    ...scopeFields("Gates, bundles and the lenses type, collection and critique (default: all but critique)"),
    fresh: optional(z.boolean(), "Only pairs with a fresh result"),
    stale: optional(z.boolean(), "Only pairs that a sweep would ask for: stale or missing"),
    outcomes: optional(
      listOf(z.enum(["pass", "warn", "fail", "report"])),
      "Only pairs whose last result is pass, warn, fail or report",
    ),
    limit: optional(positive(), "How many to show (default: 30, those that need attention first)"),
    format: optional(z.enum(["sarif"]), "`sarif` gives the findings as SARIF 2.1, for code review tools"),
  });

const callFields = () => ({
  profile: optional(name(), "The model's profile"),
  max_workers: optional(positive(LIMITS.workerJobs), "How many calls run at once (default: 4)"),
  budget: optional(
    name().check(z.refine((text) => parseBudget(text) !== undefined, `must be ${BUDGET_FORM}`)),
    `Stop asking once the run has used this: ${BUDGET_FORM}`,
  ),
  timeout: optional(
    name().check(
      z.refine((text) => parseTimeout(text) !== undefined, "must be seconds, or a duration such as 5m, up to 24h"),
    ),
    "How long one attempt may take (default: the profile's timeout)",
  ),
});

const sweepInput = () =>
  z.strictObject({
    ...scopeFields("Gates, bundles and the lenses type, collection and critique"),
    all_gates: optional(z.boolean(), "Every bundle, with type and collection"),
    grouping: optional(z.enum(["pair", "bundle"]), "One call for each `pair` (default), or for each note and `bundle`"),
    ...callFields(),
    force: optional(z.boolean(), "Ask for pairs that have a fresh result too"),
    resume: optional(line(), "Go on with this run, or with the `last`. Answered calls are replayed"),
    dry_run: optional(z.boolean(), "Only count the calls"),
  });

const workflowFields = () => ({
  note: described(line(), "The Markdown file"),
  new_brief: optional(z.boolean(), "Take the note's brief as it is now, and do the work again under it"),
});

const fullPassInput = () =>
  z.strictObject({
    ...workflowFields(),
    ...callFields(),
    direction: optional(text(LIMITS.lineLength), "What the note is to contribute, where a packet left that to you"),
  });

function reviseInput() {
  const { max_workers: _, ...calls } = callFields();
  return z.strictObject({
    ...workflowFields(),
    plan: optional(line(), "A YAML file with the purpose, the claims to defend and the passes"),
    assess: optional(z.boolean(), "Have a model make the plan"),
    purpose: optional(line(), "For an assessment: what the note is for, and for whom"),
    defend: optional(listOf(line()), "For an assessment: claims that the plan must defend"),
    ...calls,
    profile_simple: optional(name(), "The profile for the simple passes"),
    profile_judgment: optional(name(), "The profile for the passes that take judgment"),
  });
}

export type FullPassRequest = z.output<ReturnType<typeof fullPassInput>>;
export type ReviseRequest = z.output<ReturnType<typeof reviseInput>>;
export type StatusRequest = z.output<ReturnType<typeof statusInput>>;
export type SweepRequest = z.output<ReturnType<typeof sweepInput>>;

const runField = () => described(line(), "The run's folder, or `last`");

export const reviewOperations = {
  review_status: defineOperation({
    summary: "Say which reviews of Markdown are fresh, stale or missing. It calls no model",
    effect: "read",
    needsNoLedger: true,
    input: statusInput,
    handler: async (workspace, input) => (await import("./pair-status/pair-status.ts")).reviewStatus(workspace, input),
  }),

  review_criteria: defineOperation({
    summary: "List the gates that notes can be reviewed against",
    effect: "read",
    needsNoLedger: true,
    input: () => z.strictObject({}),
    handler: async (workspace) => (await import("./pair-status/pair-status.ts")).listCriteria(workspace),
  }),

  review_gates: defineOperation({
    summary: "Have a model judge notes against gates. A fresh result is reused",
    effect: "write",
    needsNoLedger: true,
    needsShell: true,
    input: sweepInput,
    handler: async (workspace, input) => (await import("./sweep/sweep.ts")).sweep(workspace, input),
  }),

  review_full_pass: defineOperation({
    summary: "Have a model survey a note, decide what becomes of it, and propose a better text",
    effect: "write",
    needsNoLedger: true,
    needsShell: true,
    input: fullPassInput,
    handler: async (workspace, input) => (await import("./full-pass/full-pass.ts")).fullPass(workspace, input),
  }),

  review_revise: defineOperation({
    summary: "Have a model take a note through editing passes, and propose the text",
    effect: "write",
    needsNoLedger: true,
    needsShell: true,
    input: reviseInput,
    handler: async (workspace, input) => (await import("./revise-passes/revise-passes.ts")).revise(workspace, input),
  }),

  review_approve: defineOperation({
    summary: "Approve what an editing run proposes. It takes effect when the run is repeated",
    effect: "write",
    needsNoLedger: true,
    needsShell: true,
    input: () =>
      z.strictObject({
        run: runField(),
        file: described(line(), "The proposed file"),
        key: described(name(), "The proposal's key, as the run gave it"),
        quote: optional(line(), "For an agent: the operator's own words of approval for this proposal"),
      }),
    handler: async (workspace, input) => (await import("./editing/approve-proposal.ts")).approve(workspace, input),
  }),

  review_packet: defineOperation({
    summary: "Say what a note's last full pass decided, and whether that is of its present text",
    effect: "read",
    needsNoLedger: true,
    input: () =>
      z.strictObject({
        notes: optional(listOf(line(), LIMITS.pageItems), "The notes, or their packets (default: all)"),
      }),
    handler: async (workspace, { notes }) =>
      (await import("./full-pass/decision-packets.ts")).checkPackets(workspace, notes),
  }),

  review_retry: defineOperation({
    summary: "Dismiss a job's problem, spent attempts or answer, so that a resumed run asks again",
    effect: "write",
    needsNoLedger: true,
    needsShell: true,
    input: () =>
      z.strictObject({
        run: runField(),
        job: described(line(), "NOTE::CRITERION, or NOTE::BUNDLE/*"),
        key: optional(
          z.string().check(z.regex(/^[\da-f]{8,64}$/, "must be a key from the run's report")),
          "Dismiss the answer with this key",
        ),
      }),
    handler: async (workspace, input) => (await import("./review-runs/amend-run.ts")).retry(workspace, input),
  }),

  review_acknowledge: defineOperation({
    summary: "Say that a launch which outlived its run is gone",
    effect: "write",
    needsNoLedger: true,
    needsShell: true,
    input: () => z.strictObject({ run: runField(), launch: described(positive(), "The launch's number") }),
    handler: async (workspace, input) => (await import("./review-runs/amend-run.ts")).acknowledge(workspace, input),
  }),
};
