import * as z from "zod/mini";
import { listOf, name, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { Baseline, CodeLocation } from "../../core/measurement/kept-content.ts";
import { isOnVisibleTask } from "../access/visibility.ts";
import { defineOperation } from "../context/context.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";

/** A handoff's change, and what its task started from. */
export interface HandedOffChange {
  task: string;
  handoff: number;
  code: CodeLocation;
  baseline: Baseline | null;
}

/** It matches a file or a folder, and may match more. The databases differ in how they escape, so only plain characters are kept. */
const patternOf = (path: string) => `%"path":"${path.replace(/[^\w ./-]+/g, "%")}%`;

export const findHandoffs = defineOperation({
  summary: "List the latest handoffs of a task, or those that may have changed one of these paths, newest first",
  effect: "read",
  input: () => z.strictObject({ task: z.optional(name()), paths: z.optional(listOf(text())) }),
  async handler(context, { task, paths }): Promise<{ items: HandedOffChange[] }> {
    let query = context.db
      .selectFrom("handoffs")
      .innerJoin("tasks", "tasks.id", "handoffs.task_id")
      .select(["handoffs.id", "handoffs.task_id", "handoffs.body", "tasks.baseline"])
      .where(isOnVisibleTask(context, "handoffs.task_id"));
    if (task !== undefined) query = query.where("handoffs.task_id", "=", (await loadTask(context, task)).id);
    if (paths) query = query.where((row) => row.or(paths.map((path) => row("handoffs.body", "like", patternOf(path)))));
    const rows = await query.orderBy("handoffs.id", "desc").limit(LIMITS.blamedHandoffs).execute();
    const items = rows.flatMap((row) => {
      const { code } = handoffBody(row);
      return code
        ? { task: taskRef(row.task_id), handoff: row.id, code, baseline: JSON.parse(row.baseline ?? "null") }
        : [];
    });
    return { items };
  },
});
