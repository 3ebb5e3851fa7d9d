import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { described, heldTaskId } from "../../core/input/input-fields.ts";
import type { StartFacts } from "../../core/measurement/task-facts.ts";
import type { Context } from "../context/context.ts";
import { WITHHELD } from "../events/events.ts";
import { writeNote } from "../knowledge/write-note.ts";
import { mentionsField } from "../notifications/mentions.ts";
import { defineWrite } from "../reports/define-write.ts";
import { warnOfChangedPlan } from "../sources/plan-passage.ts";
import { type TaskView, viewTask } from "../task-views/task-view.ts";
import { namedOrHeldTask } from "../tasks/claims.ts";
import { ifUpdatedAt, reason, requireUnchanged } from "../tasks/common-fields.ts";
import type { Task } from "../tasks/tasks.ts";
import { type Finished, type HandoffFacts, handOff, handoffFields } from "./handoff.ts";
import { startTask } from "./start.ts";
import { blockTask, closeTask, releaseTask } from "./stop.ts";

export interface MovedTask extends TaskView {
  /** The tasks that this move made ready. */
  now_ready: string[];
}

export async function viewMoved(context: Context, { task, now_ready, report_id }: Finished): Promise<MovedTask> {
  return { ...(await viewTask(context, task)), now_ready, ...(report_id && { report_id }) };
}

export const setStatus = defineWrite({
  summary: "Move a task: start it (doing), release it (todo), block, fail or cancel it, or hand it off (done)",
  fields: () => ({
    task: heldTaskId(),
    status: described(z.enum(["doing", "todo", "blocked", "done", "failed", "cancelled"]), "Where it goes"),
    reason: reason("Why"),
    mentions: mentionsField("Who should be told: whoever is next, or can unblock it"),
    ...handoffFields(),
    if_updated_at: ifUpdatedAt(),
  }),
  async handler(context, given, facts: { start?: StartFacts; handoff?: HandoffFacts } | undefined) {
    const task = await namedOrHeldTask(context, given.task);
    requireUnchanged(task, given.if_updated_at);
    const input = {
      ...given,
      reason: await withinLabel(context, task, given.reason),
      handoff_notes: await withinLabel(context, task, given.handoff_notes),
    };
    const { status } = input;
    if (status === "done" && input.task === undefined && task.status === "blocked") {
      throw new VouchError(
        "wrong_status",
        `The task that you hold, ${task.ref}, is blocked.`,
        `If you mean it, name it: vouch done ${task.ref} -m "…"`,
      );
    }
    const misplaced = (status === "done" ? ["reason"] : Object.keys(handoffFields())).find(
      (field) => Reflect.get(input, field) !== undefined,
    );
    if (misplaced) {
      throw new VouchError(
        "invalid_input",
        `${misplaced} does not go with ${status}.`,
        "A handoff takes handoff_notes; other moves take a reason.",
      );
    }
    if (status === "doing" || status === "done") await warnOfChangedPlan(context, task);
    const moved = async (to: Promise<Task>) => viewMoved(context, { task: await to, now_ready: [] });
    switch (status) {
      case "doing":
        return moved(startTask(context, task, input.reason, facts?.start, input.mentions));
      case "todo":
        return moved(releaseTask(context, task, input));
      case "blocked":
        return moved(blockTask(context, task, input));
      case "failed":
      case "cancelled":
        return moved(closeTask(context, task, status, input));
      case "done":
        return viewMoved(context, await handOff(context, task, input, facts?.handoff));
    }
  },
});

/**
 * A session that is labelled above the task must still be able to move it. Its text goes into a restricted note
 * instead.
 */
async function withinLabel(context: Context, task: Task, text: string | undefined): Promise<string | undefined> {
  if (text === undefined || task.level >= context.session.level) return text;
  const { ref } = await writeNote(context, { text, task, kind: "outcome" });
  context.tell(
    "WORDS_RESTRICTED",
    `Not all who may read ${task.ref} may read what this session has, so your words are in ${ref}.`,
  );
  return WITHHELD;
}
