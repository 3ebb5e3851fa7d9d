// Runs a task's checks, and reports what they showed.

import * as z from "zod/mini";
import { checkName, heldTaskId, listOf, optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { mutationFields } from "../mutation/fields.ts";

import { defineOperation } from "../workspace/workspace.ts";

export const runnerOperations = {
  run_checks: defineOperation({
    summary: "Run the task's checks and record what they showed. A fresh pass is reused",
    effect: "write",
    sideEffects: ({ command }) => ({ starts: command ? "programs" : "checks" }),
    needsShell: true,
    input: () =>
      z.strictObject({
        checks: optional(listOf(checkName(), LIMITS.checks), "Run just these, even if they have a fresh pass"),
        command: optional(
          listOf(
            z.string().check(z.maxLength(LIMITS.textLength), z.regex(/^[^\0]*$/, "must not hold a NUL")),
            1000,
          ).check(z.minLength(1)),
          "The command for a check that declares none",
        ),
        task: heldTaskId(),
        against_start: optional(
          z.boolean(),
          "Lay the task's new and changed tests over its starting content, and expect them to fail",
        ),
        ...mutationFields(),
        force: optional(z.boolean(), "Run checks that have a fresh pass too"),
      }),
    handler: async (workspace, input) => (await import("./runner.ts")).runChecks(workspace, input),
  }),
};
