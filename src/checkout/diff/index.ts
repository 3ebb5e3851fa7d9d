// The lines that a handoff changed: for `vouch diff`, for a review by a model, and for the ledger.

import * as z from "zod/mini";
import { optional, taskId } from "../../core/input/input-fields.ts";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const diffOperations = {
  diff_task: defineOperation({
    summary: "Show what a task's handoff changed, committed or not",
    effect: "read",
    sideEffects: noSideEffects,
    input: () =>
      z.strictObject({
        task: taskId(),
        full: optional(z.boolean(), "Every line of every file"),
      }),
    handler: async (workspace, input) => (await import("./task-diff.ts")).diffTask(workspace, input),
  }),
};
