// Works out who is calling, and keeps this machine's records of each agent's session.

import * as z from "zod/mini";
import { name, optional } from "../../core/input/input-fields.ts";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const sessionOperations = {
  coach: defineOperation({
    summary: "Sum up the tool calls that hooks on this machine saw",
    effect: "read",
    sideEffects: noSideEffects,
    input: () =>
      z.strictObject({
        task: optional(name(), "Only the calls made for this task"),
        mine: optional(z.boolean(), "Only this session's calls"),
      }),
    handler: async (workspace, input) => (await import("./activity.ts")).coach(workspace, input),
  }),
};
