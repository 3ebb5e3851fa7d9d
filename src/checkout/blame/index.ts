// Leads from a file, a line or a commit to the tasks behind it.

import * as z from "zod/mini";
import { described, line } from "../../core/input/input-fields.ts";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const blameOperations = {
  blame: defineOperation({
    summary: "Find the tasks behind a file, a line or a commit, with their proof and handoffs",
    effect: "read",
    sideEffects: noSideEffects,
    needsNoLedger: true,
    needsShell: true,
    input: () => z.strictObject({ target: described(line(), "PATH, PATH:LINE, PATH:FIRST-LAST or a commit") }),
    handler: async (workspace, input) => (await import("./blame.ts")).blame(workspace, input),
  }),
};
