import * as z from "zod/mini";
import { checkName, described, heldTaskId, line, listOf, name, optional } from "../core/fields.ts";
import { HOOKED_HARNESSES } from "../core/harnesses.ts";
import { LIMITS } from "../core/limits.ts";
import { modelOperations } from "./judging/operations.ts";
import { defineOperation } from "./workspace.ts";

// Apart from operations.ts, so that the smaller bundles can leave them out.

const paths = (description: string) => optional(listOf(line(), LIMITS.targets).check(z.minLength(1)), description);

export const harnessOperations = {
  connect: defineOperation({
    summary: "Point this clone at a team's server or PostgreSQL, and keep its token outside git",
    effect: "write",
    needsShell: true,
    input: () =>
      z.strictObject({
        url: optional(line(), "https://HOST, or postgres://USER@HOST/DATABASE (default: VOUCH_URL)"),
        token: optional(line(), "The token (default: VOUCH_TOKEN). One person's and one agent's are kept"),
        switch: optional(z.boolean(), "Move the clone to another ledger than the one it belongs to"),
        forget: optional(z.boolean(), "Drop the connection, and go back to the clone's own ledger"),
      }),
    handler: async (workspace, input) => (await import("./connect.ts")).connect(workspace, input),
  }),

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
    handler: async (workspace, input) => (await import("./harness/verify.ts")).verifyCheck(workspace, input),
  }),

  coach: defineOperation({
    summary: "Sum up the tool calls that hooks on this machine saw",
    effect: "read",
    input: () =>
      z.strictObject({
        task: optional(name(), "Only the calls made for this task"),
        mine: optional(z.boolean(), "Only this session's calls"),
      }),
    handler: async (workspace, input) => (await import("./harness/activity.ts")).coach(workspace, input),
  }),

  setup_harness: defineOperation({
    summary: "Add Vouch's hooks and MCP server to a harness's settings for this project. Safe to repeat",
    effect: "write",
    needsShell: true,
    input: () =>
      z.strictObject({
        harness: described(z.enum(HOOKED_HARNESSES), "claude, codex or gemini"),
        remove: optional(z.boolean(), "Take out what setup added"),
      }),
    handler: async (workspace, input) => (await import("./setup/setup.ts")).setUpHarness(workspace, input),
  }),

  doctor: defineOperation({
    summary: "Check the ledger, the checks' programs and each harness's set-up, and run its hooks",
    effect: "read",
    needsShell: true,
    input: () => z.strictObject({}),
    handler: async (workspace) => (await import("./setup/doctor.ts")).examine(workspace),
  }),

  ...modelOperations,
};
