// Binds a session to a contract, and verifies its checks by tool calls or by the state of paths.

import * as z from "zod/mini";
import { checkName, described, heldTaskId, line, listOf, name, optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

const paths = (description: string) => optional(listOf(line(), LIMITS.targets).check(z.minLength(1)), description);

export const contractOperations = {
  verify_check: defineOperation({
    summary: "Rest a check on a tool call that hooks recorded, or on the state of paths",
    effect: "write",
    sideEffects: noSideEffects,
    input: () =>
      z.strictObject({
        check: described(checkName(), "The check"),
        tool_call: optional(name(), "A direct shell call that passed on the content as it is now"),
        absent: paths("A path that must not exist, measured again on each look"),
        present: paths("A path that must exist, measured again on each look"),
        task: heldTaskId(),
      }),
    handler: async (workspace, input) => (await import("./verify-check.ts")).verifyCheck(workspace, input),
  }),
};
