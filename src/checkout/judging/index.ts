// Carries a prompt from the ledger to a model, and its answer back.

import * as z from "zod/mini";
import { heldTaskId, line, optional, spaceField, taskId } from "../../core/input/input-fields.ts";
import { callsModel } from "../../core/operation/side-effects.ts";
import { CHANGE_REVIEW } from "../../core/verdict/change-review.ts";
import { freshArtifactFields, proseFields } from "../../core/work/review-request.ts";
import { asOfField } from "../../core/work/work-fields.ts";
import { defineOperation } from "../workspace/workspace.ts";

const profileField = () => optional(line(), "The profile to ask with (default: the project's)");

/** These need a shell: an MCP server outside an agent's sandbox would lend it the user's key and the network. */
export const modelOperations = {
  artifact_review_fresh: defineOperation({
    summary: "Have a model answer questions from the sources alone, and compare that with the draft",
    effect: "write",
    sideEffects: callsModel,
    needsShell: true,
    input: () =>
      z.strictObject({ task: heldTaskId(), ...freshArtifactFields(), profile: profileField(), as_of: asOfField() }),
    handler: async (workspace, input) => (await import("./fresh-review.ts")).reviewArtifact(workspace, input),
  }),

  prose_review_fresh: defineOperation({
    summary: "Have a model check prose against its sources and the task's history",
    effect: "write",
    sideEffects: callsModel,
    needsShell: true,
    input: () => z.strictObject({ task: heldTaskId(), ...proseFields(), profile: profileField(), as_of: asOfField() }),
    handler: async (workspace, input) => (await import("./fresh-review.ts")).reviewProse(workspace, input),
  }),

  review_change: defineOperation({
    summary: "Ask a model whether a handoff's change does what was asked and what is claimed",
    effect: "write",
    sideEffects: () => ({ starts: "model", reviews: [CHANGE_REVIEW] }),
    needsShell: true,
    input: () => z.strictObject({ task: taskId(), profile: profileField() }),
    handler: async (workspace, input) => (await import("./change-review.ts")).reviewChange(workspace, input),
  }),

  write_recap: defineOperation({
    summary: "Have a model write a space's recap and cards, within the space's budget",
    effect: "write",
    sideEffects: callsModel,
    needsShell: true,
    input: () => z.strictObject({ space: spaceField(), profile: profileField() }),
    handler: async (workspace, input) => (await import("./recap.ts")).writeRecap(workspace, input),
  }),
};
