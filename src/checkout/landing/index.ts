// Lands verified work on the integration branch, once it has been tested together.

import * as z from "zod/mini";
import { line, listOf, optional } from "../../core/input/input-fields.ts";
import { LANDING_METHODS } from "../../core/task/task.ts";
import { defineOperation } from "../workspace/workspace.ts";

const landInput = () =>
  z.strictObject({
    targets: optional(listOf(line()), "Tasks and branches (default: every verified task that has not landed)"),
    onto: optional(line(), "The branch to land on (default: the integration branch)"),
    dry_run: optional(z.boolean(), "Test it all and say what would clash, but move nothing and send nothing back"),
    push: optional(z.boolean(), "Land on the remote's branch too. A push is never forced"),
    method: optional(z.enum(LANDING_METHODS), "How to write the history (default: `method` under [land], or merge)"),
    pull_request: optional(z.boolean(), "Leave the branch alone, and prepare a branch and a pull request's text"),
    waive: optional(line(), "Land the named work although it is not verified, for this reason (people only)"),
    watch: optional(z.boolean(), "Keep running, and land each task as it is asked for on the board"),
    force: optional(z.boolean(), "Run checks that have run on the same content too"),
  });

export type LandRequest = z.output<ReturnType<typeof landInput>>;

export const landingOperations = {
  land: defineOperation({
    summary:
      "Merge verified work into the integration branch, if it passes together. What clashes goes back to its holder",
    effect: "write",
    // Even a dry run fetches from the remote that it would push to.
    sideEffects: ({ dry_run, push }) =>
      dry_run ? { starts: push ? "programs" : "checks" } : { writes: [], starts: "programs" },
    needsShell: true,
    input: landInput,
    handler: async (workspace, input) =>
      input.watch
        ? (await import("./watch.ts")).landOnRequest(workspace, input)
        : (await import("./land.ts")).land(workspace, input),
  }),
};
