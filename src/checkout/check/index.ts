// Judges a branch or the working tree against its base, with no task and with or without a ledger.

import * as z from "zod/mini";
import { line, listOf, name, optional } from "../../core/input/input-fields.ts";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { trailField } from "../../core/task/trail.ts";
import { mutationFields } from "../mutation/fields.ts";
import { defineOperation } from "../workspace/workspace.ts";

const changeFields = () => ({
  ref: optional(line(), "A branch or commit (default: the working tree, with its uncommitted changes)"),
  base: optional(line(), "The branch that it would be merged into (default: the integration branch)"),
  format: optional(z.enum(["text", "markdown", "sarif"]), "Also give the answer as a `report` in this format"),
});

export const checkOperations = {
  check_change: defineOperation({
    summary: "Say whether a branch or the working tree can be merged: run its base's checks, and guard its tests",
    effect: "write",
    sideEffects: ({ no_run }) => (no_run ? {} : { starts: "checks" }),
    needsShell: true,
    needsNoLedger: true,
    input: () =>
      z.strictObject({
        ...changeFields(),
        no_run: optional(z.boolean(), "Only read the change, and start none of its code. It is then never verified"),
        ...mutationFields(),
        force: optional(z.boolean(), "Run checks that have passed on this content too"),
      }),
    handler: async (workspace, input) => (await import("./check.ts")).checkChange(workspace, input),
  }),
  inspect_change: defineOperation({
    summary: "Find the concerns in a branch or the working tree without running any of its code",
    effect: "read",
    sideEffects: noSideEffects,
    needsNoLedger: true,
    input: () => z.strictObject(changeFields()),
    handler: async (workspace, input) =>
      (await import("./check.ts")).checkChange(workspace, { ...input, no_run: true }),
  }),
  approve_change: defineOperation({
    summary: "Approve a task's work, or the concerns of a branch. That settles nothing that failed or was never run",
    effect: "write",
    sideEffects: noSideEffects,
    input: () =>
      z.strictObject({
        target: optional(line(), "A task, or a branch or commit (default: the working tree)"),
        others: optional(listOf(name()), "More tasks. Each is then bound to what `catch_up` last showed of it"),
        base: changeFields().base,
        message: optional(line(), "A remark to keep with the approval"),
        if_key: optional(name(), "Refuse unless what waits for review still has this `review_key`"),
        trail: trailField(),
      }),
    handler: async (workspace, input) => (await import("./approve.ts")).approveChange(workspace, input),
  }),
};
