import { quoted, someOf } from "../../../util/text/text.ts";
import { criteriaIn } from "../../transfer/criteria-list.ts";
import { type Backlog, type ForeignTask, foreignTask, linksTo, type Skip, withSections } from "../foreign-task.ts";
import { jsonItems } from "../json-items.ts";
import type { KeyPath } from "../json-leaves.ts";
import type { TextFile } from "../text-file.ts";
import { FieldReader, type Fields, isFields, itemsOf, requireShallow, textFrom } from "../values.ts";

const DEFAULT_TAG = "master";

/** These are ignored, since the nesting gives the parent and they are often wrong. */
const DERIVED = ["parentId", "parentTaskId"];

/** Among a subtask's dependencies, a bare number below this refers to a sibling. */
const FIRST_TASK_NUMBER = 100;

const PROGRESS_NOTE = /<info added on ([^<>\n]{1,40})>(.*?)<\/info added on \1>/gs;

const isInTasks = (steps: KeyPath) => [0, 1].some((at) => steps[at] === "tasks" && steps[at + 1] === null);

export function readTaskMaster(file: TextFile): Backlog {
  const unread = new Set<string>();
  const onLeaf = (steps: KeyPath) => {
    if (!isInTasks(steps)) unread.add(quoted(steps.slice(0, 2).filter(Boolean).join(".")));
  };
  return {
    format: "taskmaster",
    // All tasks come before the subtasks, so that in a new ledger task 7 is likely to be T-7.
    async *records() {
      for (const { value, place, tag } of tasksIn(file, onLeaf)) yield recordOf(value, place, { tag });
      for (const { value, place, tag } of tasksIn(file)) yield* subtasksOf(value, place, { tag });
    },
    subtasksInherit: true,
    get notices() {
      const message = `Left behind, as it is in no list of tasks: ${someOf([...unread])}.`;
      return unread.size > 0 ? [{ code: "NOT_IMPORTED" as const, message }] : [];
    },
  };
}

function* tasksIn(file: TextFile, onLeaf?: (steps: KeyPath) => void) {
  for (const { value, path, key: index } of jsonItems(file, ["$.tasks.*", "$.*.tasks.*"], { onLeaf })) {
    if (typeof index !== "number") continue;
    requireShallow(value);
    const tag = path.length > 1 ? (path[0] as string) : DEFAULT_TAG;
    yield { value, tag, place: `${tag}, task ${index + 1}` };
  }
}

interface Nest {
  tag: string;
  parent?: { number: string; priority: string; siblings: Set<string> };
}

/** A subtask's number is its parent's, a dot, and its own. */
const under = ({ parent }: Nest, number: string) =>
  parent && /^[^.]+$/.test(number) ? `${parent.number}.${number}` : number;

const priorityOf = (task: Fields, { parent }: Nest) => textFrom(task.priority) || (parent?.priority ?? "");

function* subtasksOf(task: unknown, place: string, nest: Nest): Generator<ForeignTask | Skip> {
  if (!isFields(task)) return;
  const subtasks = itemsOf(task.subtasks);
  const siblings = new Set(subtasks.filter(isFields).map(({ id }) => textFrom(id)));
  const below = {
    ...nest,
    parent: {
      number: under(nest, textFrom(task.id)),
      priority: priorityOf(task, nest),
      siblings,
    },
  };
  for (const [index, subtask] of subtasks.entries()) {
    yield recordOf(subtask, `${place}.${index + 1}`, below);
    yield* subtasksOf(subtask, `${place}.${index + 1}`, below);
  }
}

function recordOf(value: unknown, place: string, nest: Nest): ForeignTask | Skip {
  const { tag, parent } = nest;
  if (!isFields(value)) return { place, id: "", skipped: "not_a_task" };
  const task = new FieldReader(value, [...DERIVED, "priority", "subtasks"]);
  // Numbers start anew in each tag.
  const idOf = (number: string) => number && (tag === DEFAULT_TAG ? number : `${tag}/${number}`);
  const isSibling = (number: string) => parent?.siblings.has(number) || Number(number) < FIRST_TASK_NUMBER;

  const [number, details] = [under(nest, task.text("id")), task.text("details")];
  const accepted = criteriaIn(task.texts("acceptanceCriteria").join("\n"));
  const after = task.texts("dependencies").map((other) => idOf(isSibling(other) ? under(nest, other) : other));
  return foreignTask({
    place,
    id: idOf(number),
    title: task.text("title"),
    description: withSections(task.text("description"), {
      Details: details.replace(PROGRESS_NOTE, "").trim(),
      "Test strategy": task.text("testStrategy"),
    }),
    status: task.text("status"),
    priority: priorityOf(value, nest),
    labels: [...task.texts("tags"), ...(tag === DEFAULT_TAG ? [] : [tag])],
    criteria: accepted.criteria,
    assignees: task.texts("assignee"),
    created: task.text("createdAt"),
    updated: task.text("updatedAt"),
    comments: [...details.matchAll(PROGRESS_NOTE)].map(([, at = "", text = ""]) => ({ author: "", at, text })),
    links: [...linksTo("after", after), ...linksTo("parent", parent ? [idOf(parent.number)] : [])],
    fields: [...accepted.fields, ...task.rest()],
  });
}
