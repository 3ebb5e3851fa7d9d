// Connects a harness to Vouch, and checks that it works.

import * as z from "zod/mini";
import { optional } from "../../core/input/input-fields.ts";
import { startsPrograms } from "../../core/operation/side-effects.ts";
import { HARNESS_CHOICES, HOOKED_HARNESSES, OTHER_PROGRAMS } from "../../harnesses/index.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const setupOperations = {
  setup_harness: defineOperation({
    summary: "Add Vouch's hooks and MCP server to a harness's settings for this project. Safe to repeat",
    effect: "write",
    sideEffects: () => ({ writes: [], starts: "programs" }),
    needsShell: true,
    input: () =>
      z.strictObject({
        harness: optional(
          z.enum([...HOOKED_HARNESSES, "other", ...OTHER_PROGRAMS]),
          `${HARNESS_CHOICES}, or other for an agent without hooks (default: each that is installed)`,
        ),
        remove: optional(z.boolean(), "Take out what setup added"),
      }),
    handler: async (workspace, input) => (await import("./setup.ts")).setUpHarness(workspace, input),
  }),

  doctor: defineOperation({
    summary: "Check the ledger, kept content, the checks' programs and each harness's set-up, and run its hooks",
    effect: "read",
    sideEffects: startsPrograms,
    needsShell: true,
    input: () => z.strictObject({}),
    handler: async (workspace) => (await import("./doctor.ts")).diagnose(workspace),
  }),
};
