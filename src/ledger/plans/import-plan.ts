import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { BACKLOG_CHOICES, foldId } from "../../core/import/import-formats.ts";
import { checkName, line, listOf, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { Passage } from "../../core/plan/passage.ts";
import { type PlanItem, passageOf, readPlan, recordOf } from "../../core/plan/plan.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { grouped, quoted } from "../../util/text/text.ts";
import { restrictionFields, restrictionOf } from "../access/restriction.ts";
import { requireWritable } from "../access/write-access.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { type Added, requireUnconfined } from "../import/add-imported.ts";
import { spaceOf } from "../membership/membership.ts";
import { indexTask } from "../task-updates/task-updates.ts";
import { loadTask } from "../tasks/tasks.ts";
import { addItems } from "./add-items.ts";
import { announce, type Merging, mergeItem } from "./merge-item.ts";
import { type PlannedTask, recognisePlan } from "./recognise-plan.ts";
import { followMark } from "./ticks.ts";

export interface PlanChanges {
  /** The tasks that an earlier import made, and that this one changed. */
  updated: { id: string; title: string; fields: string[] }[];
  /** The plan's earlier path, if it has moved. */
  moved_from: string | null;
}

const input = () =>
  z.strictObject({
    /** From the top of the checkout. Null for standard input. */
    path: z.nullable(line()),
    text: z.string().check(z.maxLength(LIMITS.planBytes)),
    /** The project's checks, which open tasks take. */
    checks: listOf(checkName(), LIMITS.checks),
    backlog: z.optional(z.enum(BACKLOG_CHOICES)),
    /** Those of `look_for`, in an earlier reply, that the checkout lacks. */
    missing: z.optional(listOf(line(), LIMITS.pageItems)),
    space: spaceField(),
    ...restrictionFields(),
  });

export const importPlan = defineOperation({
  summary: "Make tasks of a Markdown plan, and update those that it made before",
  effect: "write",
  input,
  async handler(context, given): Promise<(Added & PlanChanges) | { look_for: string[] }> {
    await requireUnconfined(context);
    const { items, problems } = readPlan(given.text, given.path);
    requireTasks(items, given.path ?? "Standard input");
    const { plan, lookFor } = await recognisePlan(context, items, given);
    if (lookFor) return { look_for: lookFor.slice(0, LIMITS.pageItems) };

    // New tasks join the others, so that a forgotten option does not open them to everyone.
    const earlier = plan?.tasks ?? [];
    const usual = commonest(earlier);
    const space = await spaceOf(context, given.space ?? usual?.space);
    requireWritable(context, space);
    const readers = restrictionOf(context, given, usual);

    const path = given.path ?? plan?.path ?? null;
    const matched = plan?.matched ?? new Map<number, PlannedTask>();
    let lastSerial = earlier.reduce((last, { passage }) => Math.max(last, passage.serial), 0);
    const serials = items.map((_, position) => matched.get(position)?.passage.serial ?? ++lastSerial);
    const passages = items.map((item, position) => passageOf(item, position, serials, path));
    const placement = { space, readers, backlog: plan?.number, checks: given.checks.length > 0 ? given.checks : null };
    const ticks = newTicks(items, matched);
    const filed = items.map((item, position) => (ticks.has(position) ? { ...item, mark: "open" as const } : item));
    const { ids, ...added } = await addItems(context, placement, { items: filed, passages, matched, problems });
    const idAt = (position: number) => ids[position] as number;

    const idOf = new Map(earlier.map(({ id, passage }) => [passage.serial, id]));
    for (const [position, serial] of serials.entries()) idOf.set(serial, idAt(position));
    const merging: Merging = { context, problems, idOf, serials };
    const updates = new Map<number, PlanChanges["updated"][number]>();
    // Only an open task can be given criteria, so ticks are removed first and set last.
    for (const [position, task] of [...matched].sort(([a], [b]) => a - b)) {
      const [item, { mark }] = [items[position] as PlanItem, task.passage];
      const isUnticked = mark !== item.mark && item.mark !== "done" && (mark === "done" || item.mark === "cancelled");
      const isReopened = isUnticked && (await followMark(context, problems, task.id, item));
      const { passage, fields } = await mergeItem(merging, task, item, passages[position] as Passage);
      await savePassage(context, task, passage);
      updates.set(position, {
        id: taskRef(task.id),
        title: item.title,
        fields: isReopened ? [...fields, "status"] : fields,
      });
    }
    for (const [position, subtasks] of ticks)
      if (await followMark(context, problems, idAt(position), items[position] as PlanItem, subtasks.map(idAt)))
        updates.get(position)?.fields.push("status");
    const updated = [...updates.values()].filter(({ fields }) => fields.length > 0);

    for (const [position, item] of items.entries()) {
      const parent = matched.get(item.parent ?? -1);
      if (parent && matched.get(position)?.passage.parent !== parent.passage.serial)
        await reportFinishedParent(merging, item, idAt(position), parent.id);
      if (
        parent &&
        !matched.has(position) &&
        item.isMarkInherited &&
        item.mark === "done" &&
        parent.passage.mark === "done"
      ) {
        const message = `${taskRef(idAt(position))} is new, but counts as done like ${taskRef(parent.id)} above it. If it is still to do, write "[ ]" before it.`;
        problems.add("changed", recordOf(item), message);
      }
    }

    const kept = new Set(matched.values());
    for (const task of earlier) if (!kept.has(task)) await markGone(merging, task, path);
    return {
      ...added,
      already_imported: matched.size,
      updated,
      moved_from: plan && plan.path !== path ? plan.path : null,
      problems: problems.listed,
      problems_total: problems.total,
    };
  },
});

/**
 * The items whose ticks must pass a task's rules, subtasks first, each with its ticked subtasks. A new item is among
 * them only if it has an earlier task below it.
 */
function newTicks(items: readonly PlanItem[], matched: ReadonlyMap<number, PlannedTask>): Map<number, number[]> {
  const ticked = [...items.keys()].filter((position) => items[position]?.mark === "done");
  const below = grouped(ticked, (position) => items[position]?.parent);
  const ticks = new Map<number, number[]>();
  for (const position of ticked.toReversed()) {
    const earlier = matched.get(position);
    const isNew = earlier
      ? earlier.passage.mark !== "done"
      : below(position).some((one) => matched.has(one) || ticks.has(one));
    if (isNew) ticks.set(position, below(position));
  }
  return ticks;
}

/** A finished parent has already freed what waits for it, so work that is put below it holds nothing up. */
async function reportFinishedParent({ context, problems }: Merging, item: PlanItem, id: number, parentId: number) {
  if (item.mark === "done" || item.mark === "cancelled" || item.labels.includes("optional")) return;
  const { ref, status } = await loadTask(context, parentId);
  if (!isHandedOff(status) || isHandedOff((await loadTask(context, id)).status)) return;
  const message = `${taskRef(id)} is new under ${ref}, which stays ${status}. So what waits for ${ref} does not wait for it.`;
  problems.add("changed", recordOf(item), message);
}

async function markGone({ context, problems }: Merging, task: PlannedTask, path: string | null): Promise<void> {
  const { passage } = task;
  await savePassage(context, task, { ...passage, path, is_gone: true });
  if (passage.is_gone) return;
  const gone = await loadTask(context, task.id);
  const message = `${gone.ref}, ${quoted(gone.title)}, is no longer in the plan, and stays ${gone.status}.`;
  problems.add("gone", `was ${recordOf(passage)}`, message);
  await announce(context, gone, "gone", `${gone.ref} is no longer in ${path ?? "its plan"}.`);
}

function requireTasks({ length }: readonly PlanItem[], name: string): void {
  if (length > LIMITS.planTasks)
    throw new VouchError("too_many", `A plan may have ${LIMITS.planTasks} tasks.`, "Split it, and import each part.");
  if (length === 0)
    throw new VouchError(
      "invalid_input",
      `${name} is no plan: it has no checklist of tasks, no list of steps, and no heading such as "Phase 1" or "Task 1".`,
      'Write each task as "- [ ] Title", outside code blocks and lists of criteria.',
    );
}

function commonest(tasks: readonly PlannedTask[]): PlannedTask | undefined {
  const placeOf = ({ space, audience, level }: PlannedTask) => JSON.stringify([space, audience, level]);
  const alike = grouped(tasks, placeOf);
  const count = (task: PlannedTask) => alike(placeOf(task)).length;
  const strictness = ({ audience, level }: PlannedTask) => level + Number(audience !== null);
  return tasks.toSorted((a, b) => count(b) - count(a) || strictness(b) - strictness(a))[0];
}

/** The number of an item that is gone may now be another's, so it no longer names the task. */
async function savePassage(context: Context, { id, space, passage: old }: PlannedTask, passage: Passage) {
  const [before, after] = [old, passage].map((one) => (one.is_gone ? null : one.id));
  if (JSON.stringify(passage) === JSON.stringify(old)) return;
  requireWritable(context, space);
  const values = { passage: JSON.stringify(passage), old_id: after, folded_id: after && foldId(after) };
  await context.db.updateTable("origins").set(values).where("task_id", "=", id).execute();
  if (before !== after) await indexTask(context, await loadTask(context, id));
}
