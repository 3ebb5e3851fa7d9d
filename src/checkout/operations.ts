import * as z from "zod/mini";
import { parseDuration } from "../core/duration.ts";
import { checkName, described, heldTaskId, line, listOf, name, optional, spaceField, taskId } from "../core/fields.ts";
import { LIMITS } from "../core/limits.ts";
import { dataOperations } from "./data-operations.ts";
import { harnessOperations } from "./harness-operations.ts";
import { plainCheckout } from "./locate.ts";
import { defineOperation } from "./workspace.ts";

/** What runs where the files are, by name. Handlers load on use, so that other commands do not pay for them. */
export const checkoutOperations = {
  init: defineOperation({
    summary: "Find the project's checks, write vouch.toml and create the ledger. Safe to repeat",
    effect: "write",
    input: () =>
      z.strictObject({ preset: optional(z.enum(["fleet"]), "`fleet` requires proof, and turns on every policy") }),
    async handler(workspace, { preset }) {
      const { initProject } = await import("./project/init.ts");
      return initProject(workspace, workspace.checkout ?? plainCheckout(workspace.cwd), preset);
    },
  }),

  calc: defineOperation({
    summary: "Do exact decimal arithmetic",
    effect: "read",
    input: () => z.strictObject({ expression: described(line(), "Numbers, + - * / ^ and brackets") }),
    handler: async (_, { expression }) => ({ ...(await import("../core/calc.ts")).calculate(expression), notices: [] }),
  }),

  listen: defineOperation({
    summary: "Wait for what wakes you, and print it as it comes",
    effect: "read",
    input: () =>
      z.strictObject({
        space: spaceField("Only this space (default: all that you are in)"),
        once: optional(z.boolean(), "End with the first wake"),
        timeout: optional(
          name().check(
            z.refine(
              (text) => /^\d{1,8}(\.\d{1,3})?$/.test(text) || parseDuration(text) !== undefined,
              "must be seconds, or a duration such as 10m, up to 10y",
            ),
          ),
          "End after this long: seconds, or a duration such as 10m",
        ),
        cursor: optional(
          name().check(z.regex(/^\d{1,9}$/, "must be one that `listen` gave")),
          "Go on from where an earlier listen ended",
        ),
      }),
    handler: async (workspace, input) => (await import("./listen.ts")).listen(workspace, input),
  }),

  run_checks: defineOperation({
    summary: "Run the task's checks and record what they showed. A fresh pass is reused",
    effect: "write",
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
        force: optional(z.boolean(), "Run checks that have a fresh pass too"),
      }),
    handler: async (workspace, input) => (await import("./runner/runner.ts")).runChecks(workspace, input),
  }),

  recheck: defineOperation({
    summary: "Rerun the checks of done tasks, to see which still hold",
    effect: "write",
    needsShell: true,
    input: () =>
      z.strictObject({
        task: optional(name(), "The task (default: every done one)"),
        clean: optional(z.boolean(), "Rerun on the handoff's exact content, in a temporary copy"),
      }),
    handler: async (workspace, input) => (await import("./recheck/recheck.ts")).recheck(workspace, input),
  }),

  diff_task: defineOperation({
    summary: "Show what a task's handoff changed, committed or not",
    effect: "read",
    input: () =>
      z.strictObject({
        task: taskId(),
        full: optional(z.boolean(), `Every line, of the first ${LIMITS.changedFilesNamed} files`),
      }),
    handler: async (workspace, input) => (await import("./content/task-diff.ts")).diffTask(workspace, input),
  }),

  ...harnessOperations,
  ...dataOperations,
};
