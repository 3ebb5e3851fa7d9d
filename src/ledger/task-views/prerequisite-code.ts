import * as z from "zod/mini";
import { listOf, name } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { parseTaskId, taskRef } from "../../core/input/refs.ts";
import { visibleTasks } from "../access/visibility.ts";
import { defineOperation } from "../context/context.ts";
import { handoffBody } from "../tasks/handoff-record.ts";

export const prerequisiteCode = defineOperation({
  summary: "Where the code is of the done tasks that these tasks come after",
  effect: "read",
  input: () => z.strictObject({ tasks: listOf(name(), LIMITS.pageItems) }),
  async handler(context, input) {
    const { db } = context;
    const rows = await visibleTasks(context)
      .innerJoin("handoffs", "handoffs.task_id", "tasks.id")
      .select(["task_id", "body"])
      .where("status", "=", "done")
      .where(
        "tasks.id",
        "in",
        db.selectFrom("dependencies").select("after_id").where("task_id", "in", input.tasks.map(parseTaskId)),
      )
      .orderBy("handoffs.id")
      .execute();
    const latest = new Map(rows.map((row) => [taskRef(row.task_id), handoffBody(row).code]));
    return { items: [...latest].flatMap(([task, code]) => (code ? [{ task, code }] : [])) };
  },
});
