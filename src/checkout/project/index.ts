// The project's own settings: vouch.toml, and the checks that it declares.

import * as z from "zod/mini";
import { optional } from "../../core/input/input-fields.ts";
import { PROJECT_FILE, plainCheckout } from "../repository/repository.ts";

import { defineOperation } from "../workspace/workspace.ts";

export const projectOperations = {
  init: defineOperation({
    summary: "Find the project's checks, write vouch.toml and create the ledger. Safe to repeat",
    effect: "write",
    sideEffects: () => ({ writes: [PROJECT_FILE], isAtRoot: true }),
    input: () =>
      z.strictObject({ preset: optional(z.enum(["fleet"]), "`fleet` requires proof, and turns on every policy") }),
    async handler(workspace, { preset }) {
      const { initProject } = await import("./init.ts");
      return initProject(workspace, workspace.checkout ?? plainCheckout(workspace.cwd), preset);
    },
  }),
};
