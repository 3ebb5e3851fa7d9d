// Reads the tasks of other trackers from their files.

import * as z from "zod/mini";
import { BACKLOG_CHOICES } from "../../core/import/import-formats.ts";
import { described, filled, line, listOf, name, optional, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { noSideEffects } from "../../core/operation/side-effects.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import { defineOperation } from "../workspace/workspace.ts";
import { DATE_ORDERS } from "./dates.ts";

const input = () =>
  z.strictObject({
    path: described(
      filled(LIMITS.lineLength),
      "A plan, a tracker's file or folder, its project's folder, or - for standard input",
    ),
    dry_run: optional(z.boolean(), "Say what would happen, and change nothing"),
    encoding: optional(line(), "What it is saved in, if not UTF-8: windows-1252, windows-1251, shift_jis and so on"),
    date_order: optional(z.enum(DATE_ORDERS), "How to read 01/02/2024: dmy (the day first) or mdy"),
    statuses: optional(listOf(line()), 'What a status of the file means, such as "In QA=review"'),
    backlog: optional(
      z.enum(BACKLOG_CHOICES),
      "Whether it is the same backlog or plan as one that it resembles, or a new one",
    ),
    space: spaceField(),
    group: optional(name(), "Only this group may read the tasks"),
    classification: optional(z.enum(CLASSIFICATIONS), "The clearance that it takes to read them"),
  });

export type ImportInput = z.output<ReturnType<typeof input>>;

export const importOperations = {
  import_tasks: defineOperation({
    summary:
      "Bring in the tasks of a Markdown plan, Beads, Backlog.md, Task Master, GitHub, Trello or a spreadsheet. Or restore an export",
    effect: "write",
    sideEffects: noSideEffects,
    needsShell: true,
    input,
    handler: async (workspace, given) => (await import("./import.ts")).importTasks(workspace, given),
  }),
};
