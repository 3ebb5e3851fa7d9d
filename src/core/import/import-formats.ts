// The trackers that can be imported, and the problems that an import can report.

import { LIMITS } from "../input/limits.ts";

// What the two halves of an import share: the one that reads the file, and the one that writes the ledger.

export const IMPORT_FORMATS = ["beads", "backlog", "taskmaster", "github", "trello", "csv", "plan"] as const;

export type ImportFormat = (typeof IMPORT_FORMATS)[number];

export const FORMAT_NAMES: Record<ImportFormat, string> = {
  beads: "Beads",
  backlog: "Backlog.md",
  taskmaster: "Task Master",
  github: "GitHub",
  trello: "Trello",
  csv: "CSV",
  plan: "plan",
};

/** What an importer may say of a file that resembles an earlier one. */
export const BACKLOG_CHOICES = ["same", "new"] as const;

export type BacklogChoice = (typeof BACKLOG_CHOICES)[number];

/** What the old tracker said of a task, for which Vouch has no field. */
export interface OtherField {
  name: string;
  value: string;
}

/** An old id as it is looked up: without case, and without a tag or `#` before it. */
export const foldId = (id: string): string => id.toLowerCase().replace(/^.*[#/](?=.)/s, "");

export type ProblemCode =
  | "dangling_link"
  | "cycle"
  | "unplaced_link"
  | "duplicate_id"
  | "unknown_value"
  | "over_limit"
  | "bad_text"
  | "not_held"
  | "not_ready"
  | "untitled"
  | "changed"
  | "gone";

/** Something that did not come in as it was written. */
export interface ImportProblem {
  code: ProblemCode;
  /** The record's old id, or else its place in the file. */
  record: string;
  message: string;
}

/** Counts all problems, and lists as many as a reply can hold. */
export class Problems {
  readonly listed: ImportProblem[] = [];
  total = 0;

  add(code: ProblemCode, record: string, message: string): void {
    if (++this.total <= LIMITS.importProblems) this.listed.push({ code, record, message });
  }
}
