import * as z from "zod/mini";
import { taskId } from "../../core/input/input-fields.ts";
import { defineOperation } from "../context/context.ts";
import { findingsOf, type HandoffFindings } from "../proof/findings.ts";
import { loadTask } from "../tasks/tasks.ts";
import { requireHandoff } from "./stored-diff.ts";

export const handoffFindings = defineOperation({
  summary: "List what the last runs before a task's latest handoff found, even those that no longer count",
  effect: "read",
  input: () => z.strictObject({ task: taskId() }),
  async handler(context, input): Promise<HandoffFindings> {
    const task = await loadTask(context, input.task);
    return findingsOf(context, task, await requireHandoff(context, task));
  },
});
