// Carries requests between the ledger and GitHub. The token stays on this side.

import * as z from "zod/mini";
import { line, listOf, name, optional, positive, spaceField, taskId } from "../../core/input/input-fields.ts";
import { startsPrograms } from "../../core/operation/side-effects.ts";
import { SIDES, SINGLE_FIELDS } from "../../core/sync/sync.ts";
import { defineOperation } from "../workspace/workspace.ts";

const NUMBER = "must be an issue's number";

const input = () =>
  z.strictObject({
    repo: optional(line(), "The repository, as [HOST/]OWNER/NAME (default: the git remote's)"),
    labels: optional(listOf(name()), "Sync the open issues and tasks that have this label"),
    issues: optional(
      listOf(z.union([positive(), z.string().check(z.regex(/^#?[1-9]\d{0,8}$/, NUMBER))], NUMBER)),
      "Sync this issue",
    ),
    tasks: optional(listOf(name()), "Sync this task"),
    all: optional(z.boolean(), "Sync all open issues and tasks"),
    drop: optional(listOf(name()), "Stop syncing this task. It and its issue stay as they are"),
    forget: optional(z.boolean(), "Forget the labels and --all of earlier runs. What is linked stays so"),
    users: optional(listOf(line()), 'The name that a GitHub login has here, such as "alee=Ann Lee"'),
    retry: optional(z.boolean(), "Send again what GitHub has refused"),
    dry_run: optional(z.boolean(), "Say what would happen, and change nothing"),
    yes: optional(z.boolean(), "Send the first push without being asked"),
    space: spaceField("The space whose tasks are synced (default: that of the first sync)"),
  });

export type SyncInput = z.output<ReturnType<typeof input>>;

export const syncOperations = {
  sync_github: defineOperation({
    summary: "Keep chosen GitHub issues and tasks in step, both ways. Later runs remember the choice",
    effect: "write",
    sideEffects: startsPrograms,
    needsShell: true,
    input,
    handler: async (workspace, given) => (await import("./sync.ts")).syncGitHub(workspace, given),
  }),
  resolve_sync_conflict: defineOperation({
    summary: "Show where a task and its issue disagree, or keep one side's value",
    effect: "write",
    sideEffects: startsPrograms,
    needsShell: true,
    input: () =>
      z.strictObject({
        task: taskId(),
        keep: optional(z.enum(SIDES), "Whose value to keep: here or github"),
        field: optional(z.enum(SINGLE_FIELDS), "Only this field: title, text, state, assignee or parent"),
      }),
    handler: ({ ledger }, given) => ledger.call("settle_conflict", given),
  }),
};
