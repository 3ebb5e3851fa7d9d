// What a person typed, and how it applies to a task that others may have changed meanwhile.

import { DEFAULT_PRIORITY } from "../../core/task/task.ts";
import type { TaskView } from "../../ledger/task-views/task-view.ts";
import { unique } from "../../util/text/text.ts";

export const BLANK = {
  title: "",
  description: "",
  priority: String(DEFAULT_PRIORITY),
  assignee: "",
  labels: "",
  after: "",
  parent: "",
  checks: "",
  criteria: "",
};

export type Fields = typeof BLANK;

export type FieldName = keyof Fields;

/** For each field that was typed in: what it showed before, and what it shows now. */
export type Edits = Partial<Record<FieldName, { from: string; to: string }>>;

const LISTS = {
  labels: { separator: /,/, joiner: ", " },
  after: { separator: /[\s,]/, joiner: ", " },
  checks: { separator: /[\s,]/, joiner: ", " },
  criteria: { separator: /\n/, joiner: "\n" },
};

type ListName = keyof typeof LISTS;

export const isList = (name: FieldName): name is ListName => name in LISTS;

/** An empty Checks field of a new task means the project's, so having none takes a word. */
export const saysNone = (text: string): boolean => text.trim().toLowerCase() === "none";

export function itemsOf(name: ListName, text: string): string[] {
  if (name === "checks" && saysNone(text)) return [];
  return unique(text.split(LISTS[name].separator).map((item) => item.trim())).filter(Boolean);
}

export const unlessEmpty = <Value extends { length: number }>(value: Value) => (value.length > 0 ? value : undefined);

export const fieldsOf = (task: TaskView): Fields => ({
  title: task.title,
  description: task.description,
  priority: String(task.priority),
  assignee: task.assignee ?? "",
  labels: task.labels.join(", "),
  after: task.after.join(", "),
  parent: task.parent ?? "",
  checks: task.checks.join(", "),
  criteria: task.criteria.join("\n"),
});

const without = (items: string[], others: string[]) => items.filter((item) => !others.includes(item));

/** The typed list, in its order, with what others have added and removed since. */
function merged(name: ListName, edit: { from: string; to: string }, present: string[]): string[] {
  const [from, to] = [itemsOf(name, edit.from), itemsOf(name, edit.to)];
  return unique([...without(to, without(from, present)), ...without(present, from)]);
}

/** What a field shows in a form that was opened on `opened`. */
export function textOf(name: FieldName, edits: Edits, opened: Fields): string {
  const edit = edits[name];
  if (!edit || edit.from === edit.to) return opened[name];
  if (!isList(name) || edit.from === opened[name]) return edit.to;
  return merged(name, edit, itemsOf(name, opened[name])).join(LISTS[name].joiner);
}

export function withTyped(edits: Edits, opened: Fields, name: FieldName, to: string): Edits {
  // A list shows others' changes once it is opened again. Any other field still hides them behind the draft.
  const earlier = isList(name) || edits[name]?.from === edits[name]?.to ? undefined : edits[name];
  return { ...edits, [name]: { from: earlier?.from ?? opened[name], to } };
}

/** The fields that both the person and someone else have changed, to different values. Lists merge, so never clash. */
export function clashesOf(edits: Edits, present: Fields): FieldName[] {
  return (Object.keys(BLANK) as FieldName[]).filter((name) => {
    const edit = edits[name];
    if (!edit || isList(name) || edit.from === edit.to) return false;
    return present[name] !== edit.from && present[name].trim() !== edit.to.trim();
  });
}

/** The input of `update_task` that makes these edits to the task as it is now. */
export function changesTo(task: TaskView, edits: Edits) {
  const present = fieldsOf(task);
  const single = (name: FieldName, blank = "") => {
    const edit = edits[name];
    return !edit || [edit.from, present[name]].includes(edit.to) ? undefined : edit.to.trim() || blank;
  };
  const list = (name: ListName) => {
    const edit = edits[name];
    const wanted = edit && edit.from !== edit.to ? merged(name, edit, task[name]) : task[name];
    const [added, dropped] = [without(wanted, task[name]), without(task[name], wanted)];
    return name === "criteria" ? inOrder(task.criteria, wanted) : { added, dropped };
  };
  const [labels, after, checks, criteria] = [list("labels"), list("after"), list("checks"), list("criteria")];
  const refusesUnknown = !task.checks_known && saysNone(edits.checks?.to ?? "");
  return {
    title: single("title"),
    description: single("description"),
    priority: single("priority"),
    assignee: single("assignee", "open"),
    parent: single("parent", "none"),
    labels: unlessEmpty(labels.added),
    after: unlessEmpty(after.added),
    checks: refusesUnknown ? [] : unlessEmpty(checks.added),
    criteria: unlessEmpty(criteria.added),
    drop_labels: unlessEmpty(labels.dropped),
    drop_after: unlessEmpty(after.dropped),
    drop_checks: unlessEmpty(checks.dropped),
    drop_criteria: unlessEmpty(criteria.dropped),
  };
}

/** The ledger puts added items in the places of dropped ones. So all from the first difference on are sent anew. */
function inOrder(present: string[], wanted: string[]) {
  const differs = present.findIndex((item, place) => item !== wanted[place]);
  const kept = differs === -1 ? present.length : differs;
  return { added: wanted.slice(kept), dropped: present.slice(kept) };
}
