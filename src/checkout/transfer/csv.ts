import { PRIORITY_NAMES } from "../../core/task/task.ts";
import type { TaskRecord } from "../../ledger/transfer/export-tasks.ts";
import { criteriaIn } from "./criteria-list.ts";
import { escapeFormula } from "./formula.ts";

/**
 * A criterion that starts like a list item gets an empty tick box, so that an import strips the box and not the text.
 */
function criterionLine(text: string): string {
  const line = text
    .split("\n")
    .flatMap((part) => part.trim() || [])
    .join(" ");
  return criteriaIn(line).criteria[0] === line ? line : `[ ] ${line}`;
}

const COLUMNS: Record<string, (task: TaskRecord) => string | null | undefined> = {
  id: (task) => task.id,
  title: (task) => task.title,
  status: (task) => task.status,
  // The priority is given by name, since trackers disagree on whether 0 or 1 is the highest.
  priority: (task) => PRIORITY_NAMES[task.priority],
  labels: (task) => task.labels.join(", "),
  assignee: (task) => task.assignee,
  parent: (task) => task.parent,
  after: (task) => task.after.join(", "),
  criteria: (task) => task.criteria.map(criterionLine).join("\n"),
  description: (task) => task.description,
  created: (task) => task.created,
  updated: (task) => task.updated,
  finished: (task) => task.finished,
  verdict: (task) => task.verdict,
  holder: (task) => task.holder,
  creator: (task) => task.creator,
  space: (task) => task.space,
  checks: (task) => task.checks.join(", "),
  reason: (task) => task.reason,
  handoff: (task) => task.handoff?.text,
  group: (task) => task.group,
  classification: (task) => task.classification,
  archived: (task) => (task.archived ? "yes" : ""),
};

/** The delimiters of other locales are quoted too, so that no part of a cell can become the start of another. */
function cell(value: string): string {
  const text = escapeFormula(value);
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Without the byte-order mark, Excel takes UTF-8 for the system's code page. */
export const CSV_HEADER = `\ufeff${Object.keys(COLUMNS).join(",")}\r\n`;

export function csvLine(task: TaskRecord): string {
  const cells = Object.values(COLUMNS).map((column) => cell(column(task) ?? ""));
  return `${cells.join(",")}\r\n`;
}
