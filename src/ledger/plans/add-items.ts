// Files the items of a plan that have no task yet.

import type { Problems } from "../../core/import/import-formats.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { Passage } from "../../core/plan/passage.ts";
import { type PlanItem, recordOf } from "../../core/plan/plan.ts";
import { DEFAULT_PRIORITY } from "../../core/task/task.ts";
import { isOpenTo } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import type { Added } from "../import/add-imported.ts";
import type { Content, Outline } from "../import/input.ts";
import { addTask, noRows, type Placement } from "../import/rows.ts";
import { validLinks } from "../import/valid-links.ts";
import { lastNumbers, writeLinks, writeRows } from "../import/write-rows.ts";
import { enterSpace } from "../membership/membership.ts";
import type { PlannedTask } from "./recognise-plan.ts";
import { gateAgainstTicks } from "./ticks.ts";

interface Reading {
  items: readonly PlanItem[];
  passages: readonly Passage[];
  matched: ReadonlyMap<number, PlannedTask>;
  problems: Problems;
}

type Filed = Omit<Added, "already_imported" | "problems" | "problems_total">;

/** `ids` has the task of each item, old or new. */
export async function addItems(
  context: Context,
  place: Pick<Placement, "space" | "readers" | "checks"> & { backlog: number | undefined },
  { items, passages, matched, problems }: Reading,
): Promise<Filed & { ids: Int32Array }> {
  const { tasks: lastTask, ...last } = await lastNumbers(context.db);
  const placement: Placement = { ...place, context, source: "plan", backlog: place.backlog ?? lastTask + 1, last };
  // The links of earlier tasks are merged afterwards.
  const outlines = items.map(
    (item, position): Outline => ({
      key: String(passages[position]?.serial),
      title_digest: "-",
      old_id: item.id,
      record: recordOf(item),
      created_at: null,
      parent: matched.has(position) ? null : item.parent,
      after: matched.has(position) ? [] : item.after,
    }),
  );
  const earlier = new Map(
    [...matched].map(([at, task]) => [at, { id: task.id, is_linkable: isOpenTo(task, place.readers) }]),
  );
  const links = {
    parent: validLinks("parent", outlines, earlier, problems),
    after: validLinks("after", outlines, earlier, problems),
  };

  let lastId = lastTask;
  const ids = Int32Array.from(items, (_, position) => matched.get(position)?.id ?? ++lastId);
  const rows = noRows();
  const statuses: Added["statuses"] = {};
  for (const [position, item] of items.entries()) {
    if (matched.has(position)) continue;
    const content = contentOf(context, item, problems);
    const status = addTask(rows, placement, ids[position] as number, outlines[position] as Outline, content);
    statuses[status] = (statuses[status] ?? 0) + 1;
    Object.assign(rows.origins.at(-1) ?? {}, { passage: JSON.stringify(passages[position]) });
  }
  const imported = lastId - lastTask;
  if (imported > 0) {
    await writeRows(context, rows);
    await writeLinks(context, links, ids, lastTask + 1);
    await enterSpace(context, place.space);
  }
  return {
    ids,
    imported,
    first: imported > 0 ? taskRef(lastTask + 1) : null,
    last: imported > 0 ? taskRef(lastId) : null,
    statuses,
    subtasks: links.parent.length,
    dependencies: links.after.length,
    comments: 0,
  };
}

function contentOf(context: Context, item: PlanItem, problems: Problems): Content {
  const { title, description, criteria, labels, mark } = item;
  const gate = mark === "done" ? gateAgainstTicks(context) : undefined;
  if (gate) problems.add("not_ready", recordOf(item), `It is ticked, but ${gate}. So it waits in triage.`);
  if (mark === "doing")
    problems.add("not_held", recordOf(item), "It is in progress, and is todo until someone starts it.");
  return {
    title,
    description,
    criteria,
    labels,
    status: gate ? "triage" : mark === "done" || mark === "cancelled" ? mark : "todo",
    outcome: gate
      ? null
      : mark === "done"
        ? "It is ticked in its plan."
        : mark === "cancelled"
          ? "Its plan drops it."
          : null,
    priority: DEFAULT_PRIORITY + Number(labels.includes("optional")),
    old_status: null,
    archived: false,
    assignee: null,
    reporter: null,
    updated_at: null,
    finished_at: null,
    comments: [],
    fields: [],
  };
}
