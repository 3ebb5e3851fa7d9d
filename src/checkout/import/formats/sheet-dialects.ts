import type { TaskStatus } from "../../../core/task/task.ts";
import type { ForeignTask } from "../foreign-task.ts";
import { statusNamed, wordKey } from "../vocabulary.ts";

// What the CSV of a certain tracker means beyond its headers.

export interface Dialect {
  /** Whether its own columns say which tasks are finished, so that a status may be any name. */
  marksEndings?: boolean;
  /** Whether an assignee is one person, whose name may hold a comma. */
  hasOneAssignee?: boolean;
  /** Whether its texts may be HTML. */
  hasHtml?: boolean;
  /** Returns what differs from the plain reading of a row. */
  amend?(task: ForeignTask): Partial<ForeignTask> | Promise<Partial<ForeignTask>>;
}

const TRELLO_COLOUR = /\s*\((?:green|yellow|orange|red|purple|blue|sky|lime|pink|black|null)(?:_\w+)?\)$/;

/** States that mean something else, or nothing, in other trackers. */
const AZURE_STATES: Record<string, TaskStatus> = {
  approved: "todo",
  design: "todo",
  requested: "todo",
  committed: "doing",
  accepted: "doing",
  inplanning: "doing",
  inactive: "cancelled",
};

/** Azure DevOps closes work that was given up too, and tells it apart by its reason. */
const AZURE_GIVEN_UP = /^(cut|deferred|as designed|copied to backlog|overtaken by events)$/i;

const AZURE_TEXTS = ["Repro Steps", "System Info"];

async function amendAzure(task: ForeignTask): Promise<Partial<ForeignTask>> {
  const status = AZURE_STATES[wordKey(task.status)] ?? statusNamed(task.status);
  const isEnded = status === "done" || status === "cancelled";
  const isGivenUp =
    status === "done" && (AZURE_GIVEN_UP.test(task.outcome) || statusNamed(task.outcome) === "cancelled");
  const headingOf = (name: string) => AZURE_TEXTS.find((heading) => wordKey(heading) === wordKey(name));
  const sections = task.fields.filter(({ name }) => headingOf(name));
  const texts = await Promise.all([
    markdownOf(task.description),
    ...sections.map(async ({ name, value }) => `## ${headingOf(name)}\n\n${await markdownOf(value)}`),
  ]);
  const person = (name: string) => name.replace(/(?<=\S)\s*<[^<>]*>$/, "");
  return {
    description: texts.filter(Boolean).join("\n\n"),
    rawDescription: task.description,
    impliedStatus: isGivenUp ? "cancelled" : status,
    outcome: isEnded ? task.outcome : "",
    assignees: task.assignees.map(person),
    reporter: person(task.reporter),
    fields: [
      ...task.fields.filter((field) => !sections.includes(field)),
      { name: "Reason", value: isEnded ? "" : task.outcome },
    ],
  };
}

/** Text without the tags of a rich-text editor is left as it is. */
export async function markdownOf(text: string): Promise<string> {
  if (!/^\s*<(div|p|span|ul|ol|h\d|table|b|img|a)[\s>]|<\/(div|p|li)>|<br ?\/?>/i.test(text)) return text;
  const { default: Turndown } = await import("turndown");
  const converter = new Turndown({ headingStyle: "atx", bulletListMarker: "-", codeBlockStyle: "fenced" });
  // Descriptions are mostly read as plain text, where backslashes would only be noise.
  converter.escape = (plain) => plain;
  try {
    return converter.turndown(text);
  } catch (error) {
    // The converter recurses, so it cannot take every depth of nesting.
    if (error instanceof RangeError) return text;
    throw error;
  }
}

/** Each dialect, after the headers that only its exports have together. */
const DIALECTS: [headers: string[], Dialect][] = [
  // Asana
  [["task id", "completed at", "name"], { marksEndings: true, hasOneAssignee: true }],
  // Linear
  [["title", "completed", "canceled"], { marksEndings: true, hasOneAssignee: true }],
  // Trello
  [
    ["card name"],
    {
      amend: ({ labels }) => ({
        labels: labels.map((label) => label.replace(TRELLO_COLOUR, "") || label.slice(1, -1)),
      }),
    },
  ],
  // Azure DevOps
  [["work item type"], { hasOneAssignee: true, hasHtml: true, amend: amendAzure }],
];

export function dialectOf(header: readonly string[]): Dialect {
  const has = new Set(header.map(wordKey));
  return DIALECTS.find(([names]) => names.every((name) => has.has(wordKey(name))))?.[1] ?? {};
}
