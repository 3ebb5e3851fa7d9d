import * as z from "zod/mini";
import { taskId } from "../../core/input/input-fields.ts";
import { defineOperation } from "../context/context.ts";
import { wholeLatestHandoff } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";
import { viewTask } from "./task-view.ts";

export const handoffChanges = defineOperation({
  summary: "List all the files that a task's latest handoff changed",
  effect: "read",
  input: () => z.strictObject({ task: taskId() }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    // The view decides whether the caller may see the handoff, and labels the session.
    const isShown = (await viewTask(context, task)).handoff !== null;
    return { changes: (isShown && (await wholeLatestHandoff(context, task))?.code?.changes) || [] };
  },
});
