import type { ImportFormat, OtherField, ProblemCode } from "../../core/import/import-formats.ts";
import type { Notice } from "../../core/operation/operation.ts";
import type { TaskStatus } from "../../core/task/task.ts";

/** A task in its tracker's own words, which are held to no limit yet. What is not there is empty. */
export interface Draft {
  /** Where it is, such as "line 12". */
  place: string;
  id: string;
  /** Another name that links may call it by. */
  alias: string;
  title: string;
  description: string;
  status: string;
  /** Where the format says more about the status than its word does. */
  means: TaskStatus | undefined;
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
  links: DraftLink[];
  fields: OtherField[];
  /** Who alone could read it where it was. */
  readers: { group?: string; classification?: string };
  /** What it had that is not worth a field, in words for the report. */
  left: string[];
  problems: [ProblemCode, string][];
}

/** `blocks` and `child` are `after` and `parent` as the other end says them. */
export type DraftLink = [kind: "after" | "parent" | "blocks" | "child", target: string];

export type SkipReason = "deleted" | "ephemeral" | "not_a_task" | "untitled" | "duplicate";

export interface Skip extends Pick<Draft, "place" | "id"> {
  skipped: SkipReason;
}

/** One file or folder in a known format. */
export interface Backlog {
  format: ImportFormat;
  /** Reads it from the start, on each call. */
  records(): AsyncIterable<Draft | Skip>;
  /** The form in which a link and an id are compared, where they do not match as they are. */
  loosely?(id: string): string;
  /** Whether a link may name a task by its title. */
  linksByTitle?: boolean;
  /** Complete once its records have been read. */
  readonly notices?: Notice[];
}

export const draftOf = (given: Pick<Draft, "place" | "title"> & Partial<Draft>): Draft => ({
  id: "",
  alias: "",
  description: "",
  status: "",
  means: undefined,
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
  left: [],
  problems: [],
  ...given,
});

export const linksTo = (kind: DraftLink[0], targets: readonly string[]): DraftLink[] =>
  targets.map((target) => [kind, target]);

/** One description, with each further text under its heading. */
export function withSections(description: string, sections: Record<string, string>): string {
  const headed = Object.entries(sections).map(([heading, text]) => text && `## ${heading}\n\n${text}`);
  return [description, ...headed].filter(Boolean).join("\n\n");
}

const ITEM = /^(?:[-*+•]|\d{1,3}[.)])\s+/;

/** Each item of a list is a criterion, with the lines that are indented under it. So is each other line. */
export function criteriaIn(text: string): Pick<Draft, "criteria" | "fields"> {
  const items: { lines: string[]; is_ticked: boolean }[] = [];
  for (const line of text.split("\n")) {
    const words = line.trim();
    const last = items.at(-1);
    if (words === "") continue;
    if (last && /^\s/.test(line) && !ITEM.test(words)) last.lines.push(words);
    else {
      const [marks = "", tick = " "] = /^\[([ xX])\]\s*(?:#\d+\s+)?/.exec(words.replace(ITEM, "")) ?? [];
      items.push({ lines: [words.replace(ITEM, "").slice(marks.length)], is_ticked: tick !== " " });
    }
  }
  const ticked = items.flatMap(({ is_ticked }, index) => (is_ticked ? index + 1 : []));
  return {
    criteria: items.map(({ lines }) => lines.join(" ")),
    // A tick is someone's word, and no approval.
    fields: ticked.length > 0 ? [{ name: "ticked criteria", value: ticked.join(", ") }] : [],
  };
}
