import { VouchError } from "../../core/errors/errors.ts";
import { type ImportProblem, Problems } from "../../core/import/import-formats.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { TaskStatus } from "../../core/task/task.ts";
import { restrictionOf } from "../access/restriction.ts";
import { requireWritable } from "../access/write-access.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { confiningTasks } from "../definitions/confinement.ts";
import { enterSpace, spaceOf } from "../membership/membership.ts";
import { recognise } from "./earlier.ts";
import { importInput, type Outline } from "./input.ts";
import { addTask, noRows, type Placement } from "./rows.ts";
import { validLinks } from "./valid-links.ts";
import { lastNumbers, ROWS_AT_ONCE, writeLinks, writeRows } from "./write-rows.ts";

export interface Added {
  imported: number;
  already_imported: number;
  /** The first and last ids of the new tasks, which are consecutive. */
  first: string | null;
  last: string | null;
  statuses: Partial<Record<TaskStatus, number>>;
  subtasks: number;
  dependencies: number;
  comments: number;
  problems: ImportProblem[];
  problems_total: number;
}

export const addImported = defineOperation({
  summary: "Add the tasks of another tracker that are not here yet",
  effect: "write",
  input: importInput,
  async handler(context, input): Promise<Added> {
    const { source, dry_run } = input;
    const { outlines, contents } = input.tasks;
    const space = await spaceOf(context, input.space);
    requireWritable(context, space);
    await requireUnconfined(context);
    const readers = restrictionOf(context, input);

    const { tasks: lastTask, ...last } = await lastNumbers(context.db);
    const { backlog = lastTask + 1, tasks: earlier } = await recognise(context, {
      source,
      outlines,
      readers,
      space: input.space && space,
      choice: input.backlog,
    });
    const problems = new Problems();
    for (const [position, { id, is_retitled, is_open }] of earlier) {
      const { record, is_closed } = outlines[position] as Outline;
      if (is_retitled)
        problems.add("changed", record, `It came in as ${taskRef(id)} under another title, which stays.`);
      if (is_closed && is_open)
        problems.add("changed", record, `It is closed in the file, but came in as ${taskRef(id)}, which stays open.`);
    }
    const links = {
      parent: validLinks("parent", outlines, earlier, problems),
      after: validLinks("after", outlines, earlier, problems),
    };
    let lastId = lastTask;
    const ids = Int32Array.from(outlines, (_, position) => earlier.get(position)?.id ?? ++lastId);
    const imported = lastId - lastTask;

    const checks = input.checks.length > 0 ? input.checks : null;
    const placement: Placement = { context, source, backlog, space, readers, checks, last: { ...last } };
    const statuses: Added["statuses"] = {};
    if (imported > 0) {
      let [rows, position] = [noRows(), -1];
      for await (const content of typeof contents === "function" ? contents() : contents) {
        if (earlier.has(++position)) continue;
        const status = addTask(rows, placement, ids[position] as number, outlines[position] as Outline, content);
        statuses[status] = (statuses[status] ?? 0) + 1;
        if (rows.tasks.length < ROWS_AT_ONCE && rows.versions.length < ROWS_AT_ONCE) continue;
        if (!dry_run) await writeRows(context, rows);
        rows = noRows();
      }
      if (!dry_run) {
        await writeRows(context, rows);
        await writeLinks(context, links, ids, lastTask + 1);
        await enterSpace(context, space);
      }
    }
    return {
      imported,
      already_imported: earlier.size,
      first: imported > 0 ? taskRef(lastTask + 1) : null,
      last: imported > 0 ? taskRef(lastId) : null,
      statuses,
      subtasks: links.parent.length,
      dependencies: links.after.length,
      comments: placement.last.notes - last.notes,
      problems: problems.listed,
      problems_total: problems.total,
    };
  },
});

/**
 * An agent that holds a task with a definition passes it on to what it files. An import would get around that, so it is
 * refused.
 */
export async function requireUnconfined(context: Context): Promise<void> {
  if ((await confiningTasks(context)).length === 0) return;
  const hint = "Finish or release that task first, or have a person import it.";
  throw new VouchError("not_allowed", "You hold a task under a definition, so you cannot import others.", hint);
}
