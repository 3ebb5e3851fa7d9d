import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { messageOf } from "../../../core/errors/errors.ts";
import { criteriaIn } from "../../transfer/criteria-list.ts";
import { type ForeignTask, foreignTask, linksTo } from "../foreign-task.ts";
import { FieldReader, type Fields, isFields } from "../values.ts";

// Parses one Markdown file of Backlog.md.

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)/s;

const FIELD = /^(\w+):(.*(?:\n+[ \t]+\S.*)*)/gm;

const MARKER = /^\s*<!-- ([A-Z_:]+):(BEGIN|END) -->\s*$/;

const LIST_ITEM = /^[ \t]*(?:[-*+]|\d+[.)]) .*(?:\n[ \t]+\S.*)*\n?/gm;

/** A horizontal rule ends a comment only if another comment or nothing follows it. */
const COMMENT =
  /^(?:author:(.*)\n)?(?:created:(.*)\n)?---[ \t]*\n([\s\S]*?)\n---[ \t]*(?=\s*(?:\nauthor:|\ncreated:|\n---\n|$(?!\n)))/gm;

/** Returns undefined for a file without front matter, such as a readme. */
export function splitFile(text: string): { front: string; body: string } | undefined {
  const [whole, front] = FRONT_MATTER.exec(text) ?? [];
  return whole && front ? { front, body: text.slice(whole.length) } : undefined;
}

/** Every value stays text, or the subtask 7.10 would become 7.1. A string is returned if the YAML is invalid. */
export function parseFront(front: string): Fields | string {
  // Backlog.md writes names as @ann, which YAML allows only in quotes.
  const mended = front.replace(/^(?:assignee|reporter):.*(?:\n[ \t]*- .*)*/gm, (field) =>
    field.replace(/@(?<=[:[,-][ \t]*@)[^,\]\n"']*(?=[,\]\n]|$)/g, (name) => JSON.stringify(name.trim())),
  );
  return loaded(mended.replace(FIELD, withQuotes));
}

/** People and agents write "Basket: keep the order" or "Plan sprint #3" without quotes, which YAML refuses or cuts short. */
function withQuotes(field: string, key: string, value: string): string {
  const text = value.trim();
  const isYaml =
    key === "title"
      ? /^[|>][-+\d]*\s*\n/.test(text) || (/^["']/.test(text) && typeof loaded(field) !== "string")
      : !/^[ \t]+[^\s"'[{|>].* #\d/.test(value);
  return isYaml ? field : `${key}: ${JSON.stringify(text.replace(/\s*\n\s*/g, " "))}`;
}

function loaded(yaml: string): Fields | string {
  try {
    const fields = load(yaml, { schema: FAILSAFE_SCHEMA, maxAliases: 20 });
    if (!isFields(fields)) return "it is not a list of keys and values";
    return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== "null" && value !== "~"));
  } catch (error) {
    return messageOf(error).split("\n")[0] as string;
  }
}

export function taskOf(fields: Fields, body: string, place: string, milestones: Map<string, string>): ForeignTask {
  const task = new FieldReader(fields);
  const parts: Record<"description" | "criteria" | "outcome", string[]> = {
    description: [],
    criteria: [],
    outcome: [],
  };
  const comments: ForeignTask["comments"] = [];
  for (const { heading, text } of sectionsOf(body)) {
    const name = heading.toLowerCase();
    const keep = (kept: string) => kept && parts.description.push(heading ? `## ${heading}\n\n${kept}` : kept);
    if (name === "description") parts.description.push(text);
    else if (name.startsWith("acceptance criteria")) {
      parts.criteria.push(...(text.match(LIST_ITEM) ?? []));
      keep(text.replace(LIST_ITEM, "").trim());
    } else if (name === "comments") {
      for (const [, author = "", at = "", said = ""] of text.matchAll(COMMENT))
        comments.push({ author, at, text: said });
      keep(text.replace(COMMENT, "").trim());
    } else if (name === "final summary") parts.outcome.push(text);
    else keep(text);
  }
  const accepted = criteriaIn(parts.criteria.join("\n"));
  const milestone = task.texts("milestone").map((id) => ({ name: "milestone", value: milestones.get(id) ?? id }));
  return foreignTask({
    place,
    id: task.text("id"),
    title: task.text("title"),
    description: parts.description.join("\n\n"),
    status: task.text("status"),
    outcome: parts.outcome.join("\n\n"),
    priority: task.text("priority"),
    labels: [...task.texts("labels"), ...task.texts("type").filter((type) => type !== "task")],
    criteria: accepted.criteria,
    assignees: task.texts("assignee"),
    reporter: task.text("reporter"),
    created: task.text("created_date"),
    updated: task.text("updated_date"),
    finished: task.text("completed_date"),
    comments,
    links: [
      ...linksTo("after", task.texts("dependencies")),
      ...linksTo("parent", task.texts("parent_task_id")),
      ...linksTo("child", task.texts("subtasks")),
    ],
    fields: [...milestone, ...accepted.fields, ...task.rest()],
  });
}

/** A heading between a section's markers, or in a code block, is part of the text. */
function sectionsOf(body: string): { heading: string; text: string }[] {
  const sections = [{ heading: "", lines: [] as string[] }];
  const lines = body.split("\n");
  const lastEnds = new Map(
    lines.flatMap((line, at) => (MARKER.exec(line)?.[2] === "END" ? [[MARKER.exec(line)?.[1], at]] : [])),
  );
  let [marked, isCode] = [undefined as string | undefined, false];
  for (const [at, line] of lines.entries()) {
    const [, name, side] = MARKER.exec(line) ?? [];
    if (side === "END" && name === marked) [marked, isCode] = [undefined, false];
    else if (name !== undefined && !isCode) {
      if (side === "BEGIN" && (lastEnds.get(name) ?? 0) > at) marked ??= name;
    } else if (line.startsWith("## ") && !marked && !isCode)
      sections.push({ heading: line.slice(3).trim(), lines: [] });
    else {
      if (/^\s*(```|~~~)[^`]*$/.test(line)) isCode = !isCode;
      sections.at(-1)?.lines.push(line);
    }
  }
  return sections.map(({ heading, lines }) => ({ heading, text: lines.join("\n").trim() }));
}
