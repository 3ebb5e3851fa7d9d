import { messageOf, VouchError } from "../../../core/errors/errors.ts";
import { syntaxHint } from "../../../core/input/syntax-hints.ts";
import { clip, quoted } from "../../../util/text/text.ts";
import { criteriaIn } from "../../transfer/criteria-list.ts";
import {
  type Backlog,
  type ForeignLink,
  type ForeignTask,
  foreignTask,
  type Skip,
  withSections,
} from "../foreign-task.ts";
import { jsonItems } from "../json-items.ts";
import { readLines, type TextFile } from "../text-file.ts";
import { FieldReader, type Fields, isFields, itemsOf, restOfPart, textFrom } from "../values.ts";
import { wordKey } from "../vocabulary.ts";

const DERIVED = ["_type", "dependency_count", "dependent_count", "comment_count", "content_hash"];

/** Some versions write these counters on every issue. They are dropped while they are 0. */
const COUNTERS = ["compaction_level", "original_size"];

/** The keys are in `wordKey` form, since files spell them with hyphens and with underscores. */
const LINKS = new Map<string, ForeignLink[0]>([
  ["blocks", "after"],
  ["blockedby", "after"],
  ["parentchild", "parent"],
  ["conditionalblocks", "failure"],
  ["waitsfor", "all_subtasks"],
]);

/** Beads keeps issues of these types to run its agents. They are not tasks. */
const INFRASTRUCTURE = ["agent", "rig", "role", "message"];

/** Beads never offers issues of these types as work, although they are open. */
const NOT_OFFERED = ["gate", "molecule", "merge-request"];

/** Beads tells that an issue failed by such words in its reason for closing. */
const FAILURE = /failed|rejected|won'?t ?fix|cancell?ed|abandoned|blocked|error|timeout|aborted/i;

export const readBeads = (file: TextFile): Backlog => ({
  format: "beads",
  subtasksInherit: true,
  async *records() {
    let number = 0;
    for (const line of readLines(file)) {
      const place = `line ${++number}`;
      if (/\S/.test(line)) yield recordOf(parseLine(line, `${file.name}, ${place},`), place);
    }
  },
});

/** Reads the issues as `bd list --json` prints them. */
export const readBeadsList = (file: TextFile): Backlog => ({
  format: "beads",
  subtasksInherit: true,
  async *records() {
    for (const { value, key } of jsonItems(file, ["$.*"])) {
      const place = `item ${Number(key) + 1}`;
      yield isFields(value) ? recordOf(value, place) : { place, id: "", skipped: "not_a_task" };
    }
  },
});

function parseLine(line: string, where: string): Fields {
  const refuse = (complaint: string) =>
    new VouchError(
      "invalid_input",
      `${where} ${complaint}.`,
      syntaxHint(line, "json") ?? "Mend the line, or write the file anew with: bd export",
    );
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    throw refuse(`is not JSON: ${clip(messageOf(error), 200)}`);
  }
  if (isFields(value) && ("id" in value || "_type" in value)) return value;
  throw refuse("is no record of Beads, which has an id");
}

function recordOf(fields: Fields, place: string): ForeignTask | Skip {
  const issue = new FieldReader(fields, [...DERIVED, ...COUNTERS.filter((name) => fields[name] === 0)]);
  const [id, status, type] = [issue.text("id"), issue.text("status"), issue.text("issue_type")];
  if (status === "tombstone" || fields.deleted_at) return { place, id, skipped: "deleted" };
  if (fields.ephemeral === true || fields.wisp === true) return { place, id, skipped: "ephemeral" };
  if ((fields._type ?? "issue") !== "issue" || INFRASTRUCTURE.includes(type))
    return { place, id, skipped: "not_a_task" };

  const accepted = criteriaIn(issue.text("acceptance_criteria"));
  const task = foreignTask({
    place,
    id,
    title: issue.text("title"),
    description: withSections(issue.text("description"), { Design: issue.text("design"), Notes: issue.text("notes") }),
    status,
    impliedStatus: fields.is_template === true ? "triage" : undefined,
    hasFailed: status === "closed" && FAILURE.test(textFrom(fields.close_reason)),
    deferred: textFrom(fields.defer_until),
    doubt: fields.pinned === true || NOT_OFFERED.includes(type) ? "Beads does not offer it as work" : "",
    outcome: issue.text("close_reason"),
    // Beads itself reads a missing priority as 0.
    priority: issue.text("priority") || "0",
    labels: [...issue.texts("labels"), ...(type === "task" ? [] : [type])],
    criteria: accepted.criteria,
    assignees: issue.texts("assignee"),
    reporter: issue.text("created_by"),
    created: issue.text("created_at"),
    updated: issue.text("updated_at"),
    finished: issue.text("closed_at"),
    links: issue.texts("parent").map((parent) => ["parent", parent]),
  });
  for (const comment of itemsOf(issue.take("comments"))) addComment(task, comment);
  for (const edge of itemsOf(issue.take("dependencies"))) addEdge(task, edge);
  task.fields.push(...accepted.fields, ...issue.rest());
  return task;
}

function addComment(task: ForeignTask, given: unknown): void {
  const comment = new FieldReader(isFields(given) ? given : { text: given }, ["id", "issue_id"]);
  task.comments.push({ author: comment.text("author"), at: comment.text("created_at"), text: comment.text("text") });
  task.fields.push(...restOfPart(comment, "comment", String(task.comments.length)));
}

function addEdge(task: ForeignTask, given: unknown): void {
  const fields = isFields(given) ? given : {};
  // Some versions write an empty object on every edge, as text.
  const edge = new FieldReader(fields, ["issue_id", ...(fields.metadata === "{}" ? ["metadata"] : [])]);
  const [name, target] = [edge.text("type") || "blocks", edge.text("depends_on_id") || textFrom(given)];
  if (edge.text("created_at") + edge.text("created_by")) task.dropped.push("who made each link, and when");
  task.fields.push(...restOfPart(edge, "link", target));
  const kind = LINKS.get(wordKey(name));
  const isAny = kind === "all_subtasks" && textFrom(fields.metadata).includes("any-children");
  if (kind && kind !== "parent" && target.startsWith("external:"))
    task.hold = `It waits for ${quoted(target)}, in another project.`;
  else if (kind) task.links.push([isAny ? "any_subtask" : kind, target]);
  else {
    task.fields.push({ name, value: target });
    task.problems.push(["unplaced_link", `Its ${quoted(name)} link to ${quoted(target)} is kept as a field only.`]);
  }
}
