// Points a clone at a team's server or database.

import * as z from "zod/mini";
import { line, optional, spaceField } from "../../core/input/input-fields.ts";
import { startsPrograms } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const connectOperations = {
  connect: defineOperation({
    summary: "Point this clone at a team's server or PostgreSQL, and keep its token outside git",
    effect: "write",
    sideEffects: startsPrograms,
    needsShell: true,
    input: () =>
      z.strictObject({
        url: optional(line(), "https://HOST, or postgres://USER@HOST/DATABASE (default: VOUCH_URL)"),
        token: optional(line(), "The token (default: VOUCH_TOKEN). One person's and one agent's are kept"),
        switch: optional(z.boolean(), "Move the clone to another ledger than the one it belongs to"),
        forget: optional(z.boolean(), "Drop the connection, and go back to the clone's own ledger"),
        bring: optional(
          z.boolean(),
          "Bring the tasks, notes and proof of the clone's own ledger, and list their new ids",
        ),
        space: spaceField("Bring them all into this space (default: each into the space of its own name)"),
        dry_run: optional(z.boolean(), "Say what would be brought, and neither connect nor bring"),
      }),
    handler: async (workspace, input) => (await import("./connect.ts")).connect(workspace, input),
  }),
};
