import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { described, listOf, name, optional } from "../../core/input/input-fields.ts";
import type { TaskStatus } from "../../core/task/task.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { requireWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { judge } from "../proof/judge.ts";
import { isSettledByApproval } from "../queue/queue-item.ts";
import { defineWrite } from "../reports/define-write.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { requireMayApprove } from "../tasks/task-permissions.ts";
import { loadTask, requireStatus, type Task } from "../tasks/tasks.ts";
import { approvalMessage, approve } from "./approve.ts";
import { requireKey } from "./review-key.ts";

export interface ApprovedHandoffs {
  items: { id: string; title: string; status: TaskStatus; verdict: Verdict }[];
  refused: { task: string; code: VouchError["code"]; reason: string }[];
}

export const approveHandoffs = defineWrite({
  summary: "Approve several handoffs. One that lacks proof, or has changed since it was shown, is left and named",
  fields: () => ({
    tasks: described(listOf(name()).check(z.minLength(1)), "The tasks"),
    if_keys: optional(
      z.record(name(), name()),
      "The `review_key` of each task (default: the one that you were last shown)",
    ),
    message: approvalMessage(),
  }),
  async handler(context, { tasks, if_keys = {}, message = null }): Promise<ApprovedHandoffs> {
    const keys = new Map(Object.entries(if_keys));
    const [seen, refused] = [new Set<number>(), [] as ApprovedHandoffs["refused"]];
    // All are checked first, since one approval may settle the same lines in the next task, and so change its key.
    for (const given of tasks) {
      const task = await loadTask(context, given);
      try {
        await requireAsShown(context, task, keys.get(given) ?? keys.get(task.ref));
        seen.add(task.id);
      } catch (error) {
        if (!(error instanceof VouchError)) throw error;
        refused.push({ task: task.ref, code: error.code, reason: error.message });
      }
    }
    const items = [];
    for (const id of seen) {
      const before = await loadTask(context, id);
      const { task } = await approve(context, before, await judge(context, before, undefined), message);
      items.push({ id: task.ref, title: task.title, status: task.status, verdict: task.verdict });
    }
    return { items, refused };
  },
});

async function requireAsShown(context: Context, task: Task, key: string | undefined): Promise<void> {
  requireWritable(context, task.space);
  requireStatus(task, ["review", "done"], "approved among others");
  await requireMayApprove(context, task);
  const [handoff, judgement] = [await latestHandoff(context, task), await judge(context, task, undefined)];
  await requireKey(context, task, judgement, key);
  if (!handoff || !isSettledByApproval(handoff, judgement))
    throw new VouchError(
      "proof_required",
      `${task.ref} is ${judgement.verdict}, which no approval settles.`,
      `See what it lacks with: vouch status ${task.ref}`,
    );
}
