// Looks after kept content: examines, mends, packs and prunes it, and carries it into exports and backups and out of them.

import * as z from "zod/mini";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const upkeepOperations = {
  tidy_content: defineOperation({
    summary: "Mend and pack this clone's kept content, and drop from it secrets and what nothing refers to",
    effect: "write",
    sideEffects: noSideEffects,
    needsShell: true,
    input: () => z.strictObject({}),
    handler: async (workspace) => (await import("./tidy.ts")).tidyContent(workspace),
  }),
};
