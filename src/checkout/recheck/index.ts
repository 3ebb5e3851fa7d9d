// Reruns the checks of finished tasks, to find regressions.

import * as z from "zod/mini";
import { name, optional } from "../../core/input/input-fields.ts";

import { defineOperation } from "../workspace/workspace.ts";

export const recheckOperations = {
  recheck: defineOperation({
    summary: "Rerun the checks of done tasks, to see which still hold",
    effect: "write",
    sideEffects: () => ({ starts: "checks" }),
    needsShell: true,
    input: () =>
      z.strictObject({
        task: optional(name(), "The task (default: every done one)"),
        clean: optional(z.boolean(), "Rerun on the handoff's exact content, in a temporary copy"),
      }),
    handler: async (workspace, input) => (await import("./recheck.ts")).recheck(workspace, input),
  }),
};
