// Writes exports and backups to files, and restores them.

import * as z from "zod/mini";
import { line, optional } from "../../core/input/input-fields.ts";
import { writing } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const transferOperations = {
  export_ledger: defineOperation({
    summary: "Write out the ledger with its history, or its tasks as Markdown or CSV: as much as you may read",
    effect: "read",
    sideEffects: ({ output }) => writing(output),
    needsShell: true,
    input: () =>
      z.strictObject({
        format: optional(
          z.enum(["jsonl", "markdown", "csv"]),
          "Default: jsonl, the one that can be restored, or csv for a .csv file",
        ),
        output: optional(line(), "The file, or for Markdown the folder (default: standard output)"),
      }),
    handler: async (workspace, input) => (await import("./export.ts")).exportLedger(workspace, input),
  }),

  backup_ledger: defineOperation({
    summary: "Take a consistent copy of the ledger, while others go on writing",
    effect: "read",
    sideEffects: ({ output }) => writing(output),
    needsShell: true,
    input: () =>
      z.strictObject({ output: optional(line(), "A new file (default: one in backups/, beside the ledger)") }),
    handler: async (workspace, { output }) => (await import("./backup.ts")).backUpLedger(workspace, output),
  }),
};
