// Reads the tasks that a Markdown plan states, and tells which of them an earlier version of the plan had.

import { stripVTControlCharacters } from "node:util";
import { sha256 } from "../../util/hash/hash.ts";
import { clip, quoted, unique } from "../../util/text/text.ts";
import { Problems } from "../import/import-formats.ts";
import { LIMITS } from "../input/limits.ts";
import { statedDependencies } from "./dependencies.ts";
import { outlineOf, type Part } from "./outline.ts";
import type { Passage } from "./passage.ts";
import type { Mark } from "./title.ts";

/** A task as a plan states it. Others are given by their position in the plan, where parents come first. */
export interface PlanItem {
  /** Such as "T012", "2.1" or "Phase 3". */
  id: string | null;
  title: string;
  description: string;
  criteria: string[];
  labels: string[];
  mark: Mark;
  /** Whether it has only its parent's mark. */
  isMarkInherited: boolean;
  /** Counted from 1, and including those of its subtasks. */
  lines: [first: number, last: number];
  parent: number | null;
  /** The dependencies that the plan states for this very item. */
  stated: number[];
  /** Those, its parents', and its subtasks that are not optional. */
  after: number[];
}

export interface Plan {
  items: PlanItem[];
  problems: Problems;
}

/** Ignores spacing, emphasis, bullets and ticks, none of which changes what a text says. */
export function digestOf(...texts: string[]): string {
  const plain = (text: string) =>
    text
      .normalize()
      .replace(/^[ \t]*(?:[-*+]|\d+[.)])[ \t]+(?:\[[ xX~/-]?\])?/gm, "")
      .replace(/\*\*|\\(?=\p{P})/gu, "")
      .replace(/(?<!\S)[*_]|[*_](?!\S)/g, "")
      .replace(/\s+/g, " ")
      .trim();
  return sha256(JSON.stringify(texts.map(plain))).slice(0, 12);
}

export const wordingOf = ({ title, description, criteria }: PlanItem): string =>
  digestOf(title, description, ...criteria.toSorted());

/** The passage of a task that is just as the item says. `serials` has each position's. */
export function passageOf(item: PlanItem, position: number, serials: readonly number[], path: string | null): Passage {
  const serialAt = (at: number) => serials[at] as number;
  const [title, description] = [digestOf(item.title), digestOf(item.description)];
  const parent = item.parent === null ? null : serialAt(item.parent);
  const criteria = item.criteria.map((text) => digestOf(text));
  return {
    serial: serialAt(position),
    path,
    lines: item.lines,
    id: item.id,
    title: item.title,
    digests: { title, description, wording: wordingOf(item) },
    mark: item.mark,
    parent,
    stated: item.stated.map(serialAt),
    agreed: { title, description, criteria, labels: item.labels, parent, after: item.after.map(serialAt) },
    behind: [],
    changed_at: null,
    is_gone: false,
  };
}

/** How a report names an item. */
export const recordOf = ({ id, lines }: Pick<PlanItem, "id" | "lines">): string => id ?? `line ${lines[0]}`;

/** `name` is the file's, which may say that it is a plan. */
export function readPlan(text: string, name: string | null): Plan {
  const storable = text.toWellFormed().replaceAll("\0", "\ufffd").replace(/\r\n?/g, "\n");
  // Text that is pasted from a page has no-break spaces, which Markdown does not take for spaces after a bullet.
  const spaced = storable
    .replace(/.+/g, stripVTControlCharacters)
    .replace(/^[^\p{L}\n]+/gmu, (start) => start.replaceAll("\u00a0", " "));
  const { parts, dependencyLines, passedOver } = outlineOf(spaced, name ?? "");
  const problems = new Problems();
  const items = parts.map((part) => itemOf(part, problems));
  if (passedOver[0]) {
    const headings = clip(passedOver.map(({ title }) => quoted(title)).join(", "), LIMITS.titleLength);
    const message = `What is listed under ${headings} has no boxes, and is left out. Write "- [ ]" before what is a task.`;
    problems.add("unknown_value", `line ${passedOver[0].first + 1}`, message);
  }
  // The caller refuses so many, and their links would take long.
  if (items.length > LIMITS.planTasks) return { items, problems };

  const isWithin = (position: number | null, top: number): boolean =>
    position !== null && (position === top || isWithin(items[position]?.parent ?? null, top));
  const stated = statedDependencies(parts, dependencyLines, (position, message) =>
    problems.add("dangling_link", recordOf(items[position] as PlanItem), message),
  );
  for (const [own, item] of items.entries()) {
    const isApart = (other: number) => !isWithin(own, other) && !isWithin(other, own);
    item.stated = unique(stated.get(own) ?? []).filter(isApart);
    const parent = item.parent === null ? undefined : items[item.parent];
    item.after = unique([...item.stated, ...(parent?.after ?? [])]);
  }
  for (const [own, { parent, labels, mark }] of items.entries())
    if (parent !== null && !labels.includes("optional") && mark !== "cancelled") items[parent]?.after.push(own);
  for (const item of items) {
    if (item.after.length <= LIMITS.listLength) continue;
    problems.add("over_limit", recordOf(item), `It waits for only ${LIMITS.listLength} of ${item.after.length} tasks.`);
    // Of its subtasks, the last are the likeliest to finish last.
    item.after = unique([...item.stated, ...item.after.toReversed()]).slice(0, LIMITS.listLength);
  }
  return { items, problems };
}

function itemOf(part: Part, problems: Problems) {
  const { id, title, body, criteria: given, labels, mark, isMarkInherited, first, last, parent } = part;
  const lines: PlanItem["lines"] = [first + 1, last + 1];
  const all = unique(given);
  const criteria = all.filter(({ length }) => length <= LIMITS.lineLength).slice(0, LIMITS.listLength);
  const more = all.filter((text) => !criteria.includes(text)).map((text) => `- ${text}`);
  const description = [title.length > LIMITS.titleLength ? title : "", body, more.join("\n")]
    .filter(Boolean)
    .join("\n\n");
  if (more.length > 0)
    problems.add("over_limit", recordOf({ id, lines }), `Of its criteria, ${more.length} moved to the description.`);
  if (description.length > LIMITS.textLength)
    problems.add("over_limit", recordOf({ id, lines }), `Its description is cut to ${LIMITS.textLength} characters.`);
  return {
    id,
    title: clip(title, LIMITS.titleLength),
    description: clip(description, LIMITS.textLength),
    criteria,
    labels: unique(labels).slice(0, LIMITS.listLength),
    mark,
    isMarkInherited,
    lines,
    parent,
    stated: [],
    after: [],
  } as PlanItem;
}
