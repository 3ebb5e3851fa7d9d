// The review queue as the board shows it: with the evidence for each entry, and a task's place in it.

import * as z from "zod/mini";
import { name, optional, positive, taskId } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { TaskStatus } from "../../core/task/task.ts";
import type { Caution } from "../../core/verdict/caution.ts";
import { QUEUE_CODES, type QueueCode } from "../../core/verdict/queue-codes.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { defineOperation } from "../context/context.ts";
import { judge, reviewKeyOf } from "../proof/judge.ts";
import { rememberSeen } from "../proof/shown.ts";
import { isDismissable } from "../queue/dismiss.ts";
import { firstInQueue, queueReasonsOf } from "../queue/queue.ts";
import { describeQueued, isApprovable, type QueueItem } from "../queue/queue-item.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";
import type { ChangedSource } from "../work/checks/changed-sources.ts";

/** What can take a task out of the queue, beside a rejection. */
export interface Settlers {
  is_approvable: boolean;
  is_dismissable: boolean;
}

export interface QueueRow extends QueueItem, Settlers {
  status: TaskStatus;
  /** What its holder said. */
  what: string;
  /** Those that have not passed. */
  requirements: Requirement[];
  caution_list: Caution[];
  changed_sources: ChangedSource[];
  /** The failures and concerns of its last runs, where those no longer count. */
  stale_findings: string[];
  archived: boolean;
  is_landed: boolean;
}

const FIRST_ROWS = 40;

export const reviewQueue = defineOperation({
  summary: "List the handoffs that need a reviewer, the worst first, each with its evidence",
  effect: "read",
  input: () =>
    z.strictObject({
      code: optional(z.enum(QUEUE_CODES), "Only those for which this is the worst reason"),
      limit: optional(positive(LIMITS.columnCards), `How many to show (default: ${FIRST_ROWS})`),
    }),
  async handler(context, { code, limit = FIRST_ROWS }): Promise<{ items: QueueRow[] }> {
    const items = [];
    for (const entry of await firstInQueue(context, { code, limit })) {
      const task = await loadTask(context, entry.id);
      const { item, handoff, judgement, ...found } = await describeQueued(context, task, entry.code);
      const isCurrent = judgement.judged.from === "handoff";
      items.push({
        ...item,
        status: task.status,
        what: handoff.what,
        requirements: isCurrent ? judgement.requirements.filter(({ state }) => state !== "passed") : [],
        caution_list: isCurrent ? judgement.cautions : [],
        ...found,
        archived: task.archived_at !== null,
        is_landed: task.landings !== null,
        is_approvable: isApprovable(task, handoff, judgement),
        is_dismissable: isDismissable(entry.code),
      });
    }
    return { items };
  },
});

export interface QueuePlace extends Settlers {
  /** Why it is in the queue, the worst first. It is empty for a task that is not. */
  reasons: QueueCode[];
  /** From 1. Null for a task that is not in the caller's queue, whose `next` is the queue's first. */
  place: number | null;
  total: number;
  previous: string | null;
  next: string | null;
}

export const queuePlace = defineOperation({
  summary: "Say where a task stands in the review queue, and which come before and after it",
  effect: "read",
  input: () =>
    z.strictObject({
      task: taskId(),
      seen_key: optional(name(), "The `review_key` of what its reader has been shown"),
    }),
  async handler(context, input): Promise<QueuePlace> {
    const task = await loadTask(context, input.task);
    const [reasons, order] = [await queueReasonsOf(context, task.id), await firstInQueue(context, {})];
    const at = order.findIndex(({ id }) => id === task.id);
    const refAt = (index: number) => (order[index] ? taskRef(order[index].id) : null);
    const [handoff, judgement] = [await latestHandoff(context, task), await judge(context, task, undefined)];
    if (input.seen_key !== undefined && input.seen_key === (await reviewKeyOf(judgement)))
      await rememberSeen(context, task, judgement, input.seen_key);
    return {
      reasons,
      place: at < 0 ? null : at + 1,
      total: order.length,
      previous: refAt(at - 1),
      next: refAt(at + 1),
      is_approvable: isApprovable(task, handoff, judgement),
      is_dismissable: reasons[0] !== undefined && isDismissable(reasons[0]),
    };
  },
});
