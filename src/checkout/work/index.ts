// Task work where the files are: editing and publishing a deliverable as a file, and the calculator.

import * as z from "zod/mini";
import { described, line } from "../../core/input/input-fields.ts";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const workOperations = {
  calc: defineOperation({
    summary: "Do exact decimal arithmetic",
    effect: "read",
    sideEffects: noSideEffects,
    needsNoLedger: true,
    input: () => z.strictObject({ expression: described(line(), "Numbers, + - * / ^ and brackets") }),
    handler: async (_, { expression }) => ({
      ...(await import("../../core/work/calc.ts")).calculate(expression),
      notices: [],
    }),
  }),
};
