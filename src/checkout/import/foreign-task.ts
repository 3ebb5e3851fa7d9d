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
  status: string;
  /** The status, if the format says more about it than the word in `status` does. */
  impliedStatus: TaskStatus | undefined;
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

/** `blocks` and `child` are the inverses of `after` and `parent`. */
export type ForeignLink = [kind: "after" | "parent" | "blocks" | "child", target: string];

export type SkipReason = "deleted" | "ephemeral" | "not_a_task" | "untitled" | "duplicate";

export interface Skip extends Pick<ForeignTask, "place" | "id"> {
  skipped: SkipReason;
}

/** One file or folder in a known format. */
export interface Backlog {
  format: ImportFormat;
  /** Each call reads the records from the start. */
  records(): AsyncIterable<ForeignTask | Skip>;
  /** Normalises an id, for a link that matches no id exactly. */
  normaliseId?(id: string): string;
  /** Whether a link may name a task by its title. */
  linksByTitle?: boolean;
  /** These are complete only after the records have been read. */
  readonly notices?: Notice[];
}

export const foreignTask = (given: Pick<ForeignTask, "place" | "title"> & Partial<ForeignTask>): ForeignTask => ({
  id: "",
  alias: "",
  description: "",
  status: "",
  impliedStatus: undefined,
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
