import * as z from "zod/mini";
import { parseDuration } from "../core/input/duration.ts";
import { described, line, name, optional, spaceField } from "../core/input/input-fields.ts";
import { attestOperations } from "./attest/index.ts";
import { contentOperations } from "./content/index.ts";
import { contractOperations } from "./contracts/index.ts";
import { importOperations } from "./import/index.ts";
import { modelOperations } from "./judging/index.ts";
import { projectOperations } from "./project/index.ts";
import { recheckOperations } from "./recheck/index.ts";
import { runnerOperations } from "./runner/index.ts";
import { sessionOperations } from "./sessions/index.ts";
import { setupOperations } from "./setup/index.ts";
import { transferOperations } from "./transfer/index.ts";
import { defineOperation } from "./workspace/workspace.ts";

/** What runs where the files are, by name. Handlers load on use, so that other commands do not pay for them. */
export const checkoutOperations = {
  calc: defineOperation({
    summary: "Do exact decimal arithmetic",
    effect: "read",
    needsNoLedger: true,
    input: () => z.strictObject({ expression: described(line(), "Numbers, + - * / ^ and brackets") }),
    handler: async (_, { expression }) => ({
      ...(await import("../core/work/calc.ts")).calculate(expression),
      notices: [],
    }),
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
    handler: async (workspace, input) => (await import("./inbox/listen.ts")).listen(workspace, input),
  }),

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
    handler: async (workspace, input) => (await import("./connect/connect.ts")).connect(workspace, input),
  }),

  ...projectOperations,
  ...runnerOperations,
  ...recheckOperations,
  ...contentOperations,
  ...contractOperations,
  ...sessionOperations,
  ...setupOperations,
  ...modelOperations,
  ...importOperations,
  ...transferOperations,
  ...attestOperations,
};
