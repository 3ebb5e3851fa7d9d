// Offers document review as operations, and measures the reviews that a task requires.

import * as z from "zod/mini";
import { described, line, listOf, name, optional, positive } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { fullPassInput, reviseInput, runField, statusInput, sweepInput } from "../../doc-review/doc-review.ts";
import { defineOperation, type Workspace } from "../workspace/workspace.ts";
import { editingEffects, sweepEffects } from "./side-effects.ts";

const contextOf = async (workspace: Workspace) => (await import("./workspace-context.ts")).reviewContext(workspace);

export const reviewOperations = {
  review_status: defineOperation({
    summary: "Say which reviews of Markdown are fresh, stale or missing. It calls no model",
    effect: "read",
    sideEffects: noSideEffects,
    needsNoLedger: true,
    input: statusInput,
    handler: async (workspace, input) =>
      (await import("../../doc-review/pair-status/pair-status.ts")).reviewStatus(await contextOf(workspace), input),
  }),

  review_criteria: defineOperation({
    summary: "List the gates that notes can be reviewed against",
    effect: "read",
    sideEffects: noSideEffects,
    needsNoLedger: true,
    input: () => z.strictObject({}),
    handler: async (workspace) =>
      (await import("../../doc-review/pair-status/pair-status.ts")).listCriteria(await contextOf(workspace)),
  }),

  review_gates: defineOperation({
    summary: "Have a model judge notes against gates. A fresh result is reused",
    effect: "write",
    sideEffects: sweepEffects,
    needsNoLedger: true,
    needsShell: true,
    input: sweepInput,
    handler: async (workspace, input) =>
      (await import("../../doc-review/sweep/sweep.ts")).sweep(await contextOf(workspace), input),
  }),

  review_full_pass: defineOperation({
    summary: "Have a model survey a note, decide what becomes of it, and propose a better text",
    effect: "write",
    sideEffects: editingEffects,
    needsNoLedger: true,
    needsShell: true,
    input: fullPassInput,
    handler: async (workspace, input) =>
      (await import("../../doc-review/full-pass/full-pass.ts")).fullPass(await contextOf(workspace), input),
  }),

  review_revise: defineOperation({
    summary: "Have a model take a note through editing passes, and propose the text",
    effect: "write",
    sideEffects: editingEffects,
    needsNoLedger: true,
    needsShell: true,
    input: reviseInput,
    handler: async (workspace, input) =>
      (await import("../../doc-review/revise-passes/revise-passes.ts")).revise(await contextOf(workspace), input),
  }),

  review_approve: defineOperation({
    summary: "Approve what an editing run proposes. It takes effect when the run is repeated",
    effect: "write",
    sideEffects: noSideEffects,
    needsNoLedger: true,
    needsShell: true,
    input: () =>
      z.strictObject({
        run: runField(),
        file: described(line(), "The proposed file"),
        key: described(name(), "The proposal's key, as the run gave it"),
        quote: optional(line(), "For an agent: the operator's own words of approval for this proposal"),
      }),
    handler: async (workspace, input) =>
      (await import("../../doc-review/editing/approve-proposal.ts")).approve(await contextOf(workspace), input),
  }),

  review_packet: defineOperation({
    summary: "Say what a note's last full pass decided, and whether that is of its present text",
    effect: "read",
    sideEffects: noSideEffects,
    needsNoLedger: true,
    input: () =>
      z.strictObject({
        notes: optional(listOf(line(), LIMITS.pageItems), "The notes, or their packets (default: all)"),
      }),
    handler: async (workspace, { notes }) =>
      (await import("../../doc-review/packets/packets.ts")).checkPackets(await contextOf(workspace), notes),
  }),

  review_retry: defineOperation({
    summary: "Dismiss a job's problem, spent attempts or answer, so that a resumed run asks again",
    effect: "write",
    sideEffects: noSideEffects,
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
    handler: async (workspace, input) =>
      (await import("../../doc-review/review-runs/amend-run.ts")).retry(await contextOf(workspace), input),
  }),

  review_acknowledge: defineOperation({
    summary: "Say that a launch which outlived its run is gone",
    effect: "write",
    sideEffects: noSideEffects,
    needsNoLedger: true,
    needsShell: true,
    input: () => z.strictObject({ run: runField(), launch: described(positive(), "The launch's number") }),
    handler: async (workspace, input) =>
      (await import("../../doc-review/review-runs/amend-run.ts")).acknowledge(await contextOf(workspace), input),
  }),
};
