import * as z from "zod/mini";
import { actorKey } from "../../core/caller.ts";
import { described } from "../../core/fields.ts";
import { DEFAULT_PRIORITY, parsePriority } from "../../core/task.ts";
import { unique } from "../../core/text.ts";
import { insert } from "../../store/store.ts";
import { defineOperation } from "../context.ts";
import { recordEvent } from "../events.ts";
import { verdictBeforeProof } from "../proof/judge.ts";
import { tellAssignee } from "./assignment.ts";
import { addDependency } from "./dependencies.ts";
import {
  addLabels,
  assigneeOf,
  defaultChecks,
  noteUndeclared,
  type ProjectChecks,
  taskFields,
  title,
  withPins,
} from "./fields.ts";
import { loadTask } from "./task.ts";
import { viewTask } from "./view.ts";

export const createTask = defineOperation({
  summary: "File a task. It takes all of the project's checks unless it names its own",
  effect: "write",
  input: () => z.strictObject({ title: described(title(), "What is to be done"), ...taskFields() }),
  async handler(context, input, project: ProjectChecks | undefined) {
    // Where the project declares none yet, the first start settles which checks the task takes.
    const checks = input.checks ? unique(input.checks) : defaultChecks(project);
    const criteria = unique(input.criteria ?? []);
    const regression = input.regression ? 1 : 0;
    const parent = input.parent === undefined || input.parent === "none" ? null : await loadTask(context, input.parent);
    const after = [];
    for (const ref of input.after ?? []) after.push(await loadTask(context, ref));

    const id = await insert(context.db, "tasks", {
      title: input.title,
      description: input.description ?? "",
      status: "todo",
      priority: parsePriority(input.priority ?? DEFAULT_PRIORITY),
      waiting: 0,
      parent_id: parent?.id ?? null,
      creator: actorKey(context.caller),
      assignee: assigneeOf(context, input.assignee),
      checks: checks && JSON.stringify(checks),
      criteria: JSON.stringify(criteria),
      pins: JSON.stringify(withPins({ pins: [], started_at: null }, checks, project)),
      regression,
      verdict: verdictBeforeProof({ checks, criteria, regression }),
      revision: 1,
      created_at: context.now,
      updated_at: context.now,
    });
    await addLabels(context, id, input.labels ?? []);
    for (const prerequisite of after) await addDependency(context, id, prerequisite);

    const task = await loadTask(context, id);
    await tellAssignee(context, task, await recordEvent(context, id, { type: "created" }));
    noteUndeclared(context, input.checks ?? [], project);
    return viewTask(context, task);
  },
});
