// What Vouch does with the events that a harness's hooks report.

import * as z from "zod/mini";
import { checkName, described, heldTaskId, line, listOf, name, optional } from "../../core/fields.ts";
import { LIMITS } from "../../core/limits.ts";

import { defineOperation } from "../workspace.ts";

const paths = (description: string) => optional(listOf(line(), LIMITS.targets).check(z.minLength(1)), description);

export const harnessOperations = {
  verify_check: defineOperation({
    summary: "Rest a check on a tool call that hooks recorded, or on the state of paths",
    effect: "write",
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

  coach: defineOperation({
    summary: "Sum up the tool calls that hooks on this machine saw",
    effect: "read",
    input: () =>
      z.strictObject({
        task: optional(name(), "Only the calls made for this task"),
        mine: optional(z.boolean(), "Only this session's calls"),
      }),
    handler: async (workspace, input) => (await import("../sessions/activity.ts")).coach(workspace, input),
  }),
};
