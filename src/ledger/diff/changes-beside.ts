import * as z from "zod/mini";
import { taskId } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { pathText } from "../../core/input/measured-fields.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { FileChange } from "../../core/measurement/kept-content.ts";
import { visibleTasks } from "../access/visibility.ts";
import { defineOperation } from "../context/context.ts";
import { isHandedOffRow, LATEST_HANDOFF } from "../queue/conditions.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";

export const changesBeside = defineOperation({
  summary: "List what other tasks have handed off from a checkout since a task's start, oldest first",
  effect: "read",
  input: () => z.strictObject({ task: taskId(), machine: pathText, worktree: pathText }),
  async handler(context, input): Promise<{ items: { task: string; changes: FileChange[] }[] }> {
    const task = await loadTask(context, input.task);
    const latest = context.db.selectFrom("handoffs").select("id").orderBy("id", "desc").limit(LIMITS.handoffsBeside);
    const rows = await visibleTasks(context)
      .innerJoin("handoffs", "handoffs.task_id", "tasks.id")
      .select(["tasks.id", "audience", "level", "body"])
      .where("handoffs.id", "in", latest)
      .where("handoffs.id", "=", LATEST_HANDOFF)
      .where("handoffs.at", ">=", task.started_at ?? context.now)
      .where("space", "=", task.space)
      .where(isHandedOffRow)
      .orderBy("handoffs.id")
      .execute();
    // The task's readers will see these ids.
    const items = rows
      .filter((other) => (other.audience ?? task.audience) === task.audience && other.level <= task.level)
      .flatMap((row) => {
        const { code } = handoffBody(row);
        const isHere = code?.machine === input.machine && code.worktree === input.worktree;
        return isHere ? { task: taskRef(row.id), changes: code.changes } : [];
      });
    return { items };
  },
});
