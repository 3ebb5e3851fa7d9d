import type { Notice } from "../../core/errors/notices.ts";
import type { ImportFormat, OtherField, ProblemCode } from "../../core/import/import-formats.ts";
import type { TaskStatus } from "../../core/task/task.ts";

/** A task as its tracker wrote it, before any limit is applied. An absent field is empty. */
export interface ForeignTask {
  /** Where the record is, such as "line 12". */
  place: string;
  id: string;
  /** Another name by which links may refer to it. */
  alias: string;
  title: string;
  description: string;
  /** The description as the file has it, if the reader rewrote it. A task without an id is known by this. */
  rawDescription?: string;
  status: string;
  /** What the word in `status` means, if the format knows better than the vocabulary. */
  impliedStatus: TaskStatus | undefined;
  /** How it ended, if something other than its status says so, such as a date of completion. */
  ending: "done" | "cancelled" | undefined;
  /** Whether its tracker counts it as a failure, for links that depend on that. */
  hasFailed: boolean;
  /** Why nobody should start it, whatever its status says. */
  hold: string;
  /** The date before which nobody should start it. */
  deferred: string;
  /** Why the file leaves it unclear whether the task is open. */
  doubt: string;
  outcome: string;
  archived: boolean;
  priority: string;
  labels: string[];
  criteria: string[];
  assignees: string[];
  reporter: string;
  created: string;
  updated: string;
  finished: string;
  comments: { author: string; at: string; text: string }[];
  links: ForeignLink[];
  fields: OtherField[];
  /** Who could read it in its tracker, if it was restricted. */
  readers: { group?: string; classification?: string };
  /** Descriptions, for the report, of details that are dropped. */
  dropped: string[];
  problems: [ProblemCode, string][];
}

/** A wait for the target to fail, or for all or any of its subtasks to end. Vouch has no such links. */
export type Wait = "failure" | "all_subtasks" | "any_subtask";

/** `blocks` and `child` are the inverses of `after` and `parent`. */
export type ForeignLink = [kind: "after" | "parent" | "blocks" | "child" | Wait, target: string];

export type SkipReason = "deleted" | "ephemeral" | "not_a_task" | "untitled" | "duplicate";

export interface Skip extends Pick<ForeignTask, "place" | "id"> {
  skipped: SkipReason;
}

/** One file or folder in a known format. */
export interface Backlog {
  format: Exclude<ImportFormat, "plan">;
  /** Each call reads the records from the start. */
  records(): AsyncIterable<ForeignTask | Skip>;
  /** Normalises an id, for a link that matches no id exactly. */
  normaliseId?(id: string): string;
  /** Splits a link's target into names, which may then be titles too. `isKnown` says whether a task has that name. */
  namesIn?(target: string, isKnown: (name: string) => boolean): string[];
  /** Whether a subtask waits for its parent's dependencies. */
  subtasksInherit?: boolean;
  /** These are complete only after the records have been read. */
  readonly notices?: Notice[];
}

export const foreignTask = (given: Pick<ForeignTask, "place" | "title"> & Partial<ForeignTask>): ForeignTask => ({
  id: "",
  alias: "",
  description: "",
  status: "",
  impliedStatus: undefined,
  ending: undefined,
  hasFailed: false,
  hold: "",
  deferred: "",
  doubt: "",
  outcome: "",
  archived: false,
  priority: "",
  labels: [],
  criteria: [],
  assignees: [],
  reporter: "",
  created: "",
  updated: "",
  finished: "",
  comments: [],
  links: [],
  fields: [],
  readers: {},
  dropped: [],
  problems: [],
  ...given,
});

export const linksTo = (kind: ForeignLink[0], targets: readonly string[]): ForeignLink[] =>
  targets.map((target) => [kind, target]);

/** Joins a description and further texts, each under its heading. */
export function withSections(description: string, sections: Record<string, string>): string {
  const headed = Object.entries(sections).map(([heading, text]) => text && `## ${heading}\n\n${text}`);
  return [description, ...headed].filter(Boolean).join("\n\n");
}
