// Waits for what arrives in the caller's inbox.

import * as z from "zod/mini";
import { parseDuration } from "../../core/input/duration.ts";
import { name, optional, spaceField } from "../../core/input/input-fields.ts";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const inboxOperations = {
  listen: defineOperation({
    summary: "Wait for what wakes you, and print it as it comes",
    effect: "read",
    sideEffects: noSideEffects,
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
};
