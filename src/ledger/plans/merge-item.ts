// Applies to a task what has changed in its passage since the two last agreed, and keeps what was changed in Vouch.

import { VouchError } from "../../core/errors/errors.ts";
import type { Problems } from "../../core/import/import-formats.ts";
import { taskRef } from "../../core/input/refs.ts";
import type { InputOf } from "../../core/operation/operation.ts";
import { hasChanged } from "../../core/plan/match.ts";
import { type Passage, type PlanField, placeText } from "../../core/plan/passage.ts";
import { digestOf, type PlanItem, recordOf } from "../../core/plan/plan.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { unique } from "../../util/text/text.ts";
import { isOpenTo } from "../access/restriction.ts";
import { requireWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { notify, ownersOf } from "../notifications/notifications.ts";
import { viewWholeTask } from "../task-views/task-view.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";
import { updateTask } from "../workflow/update.ts";
import type { PlannedTask } from "./recognise-plan.ts";
import { isDoneByTick } from "./ticks.ts";

export interface Merging {
  context: Context;
  problems: Problems;
  /** The task of each serial. */
  idOf: ReadonlyMap<number, number>;
  /** The serial of each item. */
  serials: readonly number[];
}

type Edit = Omit<InputOf<typeof updateTask>, "task">;

/** `seen` is the passage of a task that agrees with the item in everything. `fields` are those that were changed. */
export async function mergeItem(
  merging: Merging,
  { id, passage: old }: PlannedTask,
  item: PlanItem,
  seen: Passage,
): Promise<{ passage: Passage; fields: PlanField[] }> {
  const { context, serials } = merging;
  // An erased task must not get its words back.
  if (old.title === "") return { passage: { ...old, mark: seen.mark, path: seen.path, lines: seen.lines }, fields: [] };
  const isChanged = hasChanged(old, item, (position) => serials[position]);
  const passage = { ...seen, changed_at: isChanged ? context.now : old.changed_at };
  if (!isChanged && JSON.stringify(old.agreed) === JSON.stringify(seen.agreed)) return { passage, fields: [] };

  const merger = new Merger(merging, await loadTask(context, id), item);
  requireWritable(context, merger.task.space);
  if (isChanged) {
    const message = `The passage of ${merger.task.ref} in its plan has changed: ${placeText(seen)}.`;
    await announce(context, merger.task, "changed", message);
  }
  const agreed = await merger.merge(old.agreed, seen.agreed);
  return { passage: { ...passage, agreed, behind: unique(merger.behind) }, fields: unique(merger.fields) };
}

export async function announce(context: Context, task: Task, change: "changed" | "gone", message: string) {
  const event = await recordEvent(context, task.id, { type: "replanned", change });
  const to = isHandedOff(task.status) ? [] : ownersOf(task);
  await notify(context, { event, about: task }, { to, code: "SOURCE_CHANGED", message });
}

class Merger {
  readonly fields: PlanField[] = [];
  readonly behind: PlanField[] = [];
  task: Task;
  readonly #merging: Merging;
  readonly #item: PlanItem;

  constructor(merging: Merging, task: Task, item: PlanItem) {
    this.#merging = merging;
    this.task = task;
    this.#item = item;
  }

  /** Returns what the two now agree on. What could not be applied keeps its old value, and so is tried again next time. */
  async merge(base: Passage["agreed"], plan: Passage["agreed"]): Promise<Passage["agreed"]> {
    const { context, idOf } = this.#merging;
    const { labels, after } = await viewWholeTask(context, this.task);
    const { title, description, parent_id } = this.task;
    const refOf = (serial: number) => taskRef(idOf.get(serial) ?? 0);
    const parent = parent_id === null ? null : ([...idOf].find(([, id]) => id === parent_id)?.[0] ?? Number.NaN);
    return {
      title: await this.#value("title", [base.title, plan.title, digestOf(title)], { title: this.#item.title }),
      description: await this.#value("description", [base.description, plan.description, digestOf(description)], {
        description: this.#item.description,
      }),
      criteria: await this.#criteria(base.criteria, plan.criteria),
      labels: await this.#members("labels", base.labels, plan.labels, (label, isWanted) =>
        labels.includes(label) === isWanted ? undefined : isWanted ? { labels: [label] } : { drop_labels: [label] },
      ),
      parent: await this.#value("parent", [base.parent, plan.parent, parent], {
        parent: plan.parent === null ? "none" : refOf(plan.parent),
      }),
      after: await this.#members("dependencies", base.after, plan.after, (serial, isWanted) => {
        const refs = [refOf(serial)];
        return after.includes(refOf(serial)) === isWanted
          ? undefined
          : isWanted
            ? { after: refs }
            : { drop_after: refs };
      }),
    };
  }

  async #value<Value>(field: PlanField, [base, plan, own]: [Value, Value, Value], edit: Edit): Promise<Value> {
    if (plan === base || plan === own) return plan;
    const isApplied = own === base ? await this.#apply(field, edit) : this.#keep(field, "It was edited here too.");
    return isApplied ? plan : base;
  }

  /** `editFor` gives no edit where the task is already as the plan wants it. */
  async #members<Value>(
    field: PlanField,
    base: Value[],
    plan: Value[],
    editFor: (value: Value, isWanted: boolean) => Edit | undefined,
  ): Promise<Value[]> {
    const follows = async (value: Value, isWanted: boolean) => {
      const edit = editFor(value, isWanted);
      return !edit || this.#apply(field, edit);
    };
    const [agreed, stuck]: [Value[], Value[]] = [[], []];
    for (const value of base) if (!plan.includes(value) && !(await follows(value, false))) stuck.push(value);
    for (const value of plan) if (base.includes(value) || (await follows(value, true))) agreed.push(value);
    return [...agreed, ...stuck];
  }

  async #criteria(base: string[], plan: string[]): Promise<string[]> {
    const { criteria: own, holders } = this.task;
    const has = (digest: string) => own.some((text) => digestOf(text) === digest);
    const criteria = this.#item.criteria.filter((text) => !base.includes(digestOf(text)) && !has(digestOf(text)));
    const dropped = own.filter((text) => base.includes(digestOf(text)) && !plan.includes(digestOf(text)));
    const isHeld = dropped.length > 0 && holders.length > 0;
    if (isHeld) this.#keep("criteria", `${holders[0]?.name} holds it, so none is taken away.`);
    const drops = dropped.length > 0 && !isHeld;
    const edit = { ...(criteria.length > 0 && { criteria }), ...(drops && { drop_criteria: dropped }) };
    if ((drops || criteria.length > 0) && !(await this.#apply("criteria", edit))) return base;
    return isHeld ? [...plan, ...dropped.map((text) => digestOf(text))] : plan;
  }

  /** Goes through the same rules as `vouch edit`, so that an import can do nothing that its caller could not. */
  async #apply(field: PlanField, edit: Edit): Promise<boolean> {
    const [{ context }, { task }] = [this.#merging, this];
    const isBrief = field === "title" || field === "description" || field === "criteria";
    if (isBrief && isHandedOff(task.status) && (field === "criteria" || !isDoneByTick(task)))
      return this.#keep(field, task.status === "review" ? "It is in review." : "It is done.");
    try {
      // An edit finds this out only after it has written the link.
      for (const ref of [...(edit.after ?? []), ...(edit.parent && edit.parent !== "none" ? [edit.parent] : [])])
        if (!isOpenTo(await loadTask(context, ref), task)) return this.#keep(field, `${ref} has fewer readers.`);
      await updateTask.handler(context, { task: task.ref, ...edit }, undefined);
    } catch (error) {
      // A labelled session is refused only after the edit is written, so that must end the whole import.
      if (!(error instanceof VouchError) || (await loadTask(context, task.id)).revision !== task.revision) throw error;
      return this.#keep(field, error.message);
    }
    this.task = await loadTask(context, task.id);
    this.fields.push(field);
    return true;
  }

  #keep(field: PlanField, why: string): false {
    this.behind.push(field);
    this.#merging.problems.add("changed", recordOf(this.#item), `${this.task.ref} keeps its ${field}. ${why}`);
    return false;
  }
}
