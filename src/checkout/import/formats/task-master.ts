import { type Backlog, criteriaIn, type Draft, draftOf, linksTo, type Skip, withSections } from "../draft.ts";
import { jsonItems } from "../json-items.ts";
import type { TextFile } from "../text-file.ts";
import { isFields, itemsOf, Reading } from "../values.ts";

const DEFAULT_TAG = "master";

/** The nesting says it, and these are often wrong. */
const DERIVED = ["parentId", "parentTaskId"];

/** Below this, a bare number among a subtask's dependencies is a sibling's. */
const FIRST_TASK_NUMBER = 100;

const PROGRESS_NOTE = /<info added on ([^<>\n]{1,40})>(.*?)<\/info added on \1>/gs;

export const readTaskMaster = (file: TextFile): Backlog => ({
  format: "taskmaster",
  async *records() {
    for (const { value, path, index } of jsonItems(file, ["$.tasks.*", "$.*.tasks.*"])) {
      const tag = path.length > 1 ? (path[0] as string) : DEFAULT_TAG;
      yield* recordsOf(value, `${tag}, task ${index + 1}`, { tag });
    }
  },
});

interface Nest {
  tag: string;
  parent?: { number: string; priority: string; siblings: Set<string> };
}

function* recordsOf(value: unknown, place: string, { tag, parent }: Nest): Generator<Draft | Skip> {
  if (!isFields(value)) return yield { place, id: "", skipped: "not_a_task" };
  const task = new Reading(value, DERIVED);
  // Numbers start anew in each tag.
  const idOf = (number: string) => number && (tag === DEFAULT_TAG ? number : `${tag}/${number}`);
  const under = (number: string) => (parent && /^[^.]+$/.test(number) ? `${parent.number}.${number}` : number);
  const isSibling = (number: string) => parent?.siblings.has(number) || Number(number) < FIRST_TASK_NUMBER;

  const [number, details] = [under(task.text("id")), task.text("details")];
  const priority = task.text("priority") || (parent?.priority ?? "");
  const subtasks = itemsOf(task.take("subtasks"));
  const accepted = criteriaIn(task.texts("acceptanceCriteria").join("\n"));
  const after = task.texts("dependencies").map((other) => idOf(isSibling(other) ? under(other) : other));
  yield draftOf({
    place,
    id: idOf(number),
    title: task.text("title"),
    description: withSections(task.text("description"), {
      Details: details.replace(PROGRESS_NOTE, "").trim(),
      "Test strategy": task.text("testStrategy"),
    }),
    status: task.text("status"),
    priority,
    labels: [...task.texts("tags"), ...(tag === DEFAULT_TAG ? [] : [tag])],
    criteria: accepted.criteria,
    assignees: task.texts("assignee"),
    created: task.text("createdAt"),
    updated: task.text("updatedAt"),
    comments: [...details.matchAll(PROGRESS_NOTE)].map(([, at = "", text = ""]) => ({ author: "", at, text })),
    links: [...linksTo("after", after), ...linksTo("parent", parent ? [idOf(parent.number)] : [])],
    fields: [...accepted.fields, ...task.rest()],
  });

  const siblings = new Set(subtasks.filter(isFields).map(({ id }) => String(id)));
  for (const [index, subtask] of subtasks.entries())
    yield* recordsOf(subtask, `${place}.${index + 1}`, { tag, parent: { number, priority, siblings } });
}
