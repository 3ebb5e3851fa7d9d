import { VouchError } from "../../../core/errors/errors.ts";
import type { OtherField } from "../../../core/import/import-formats.ts";
import { type Backlog, type ForeignTask, foreignTask, linksTo, type Skip } from "../foreign-task.ts";
import { jsonItems } from "../json-items.ts";
import type { TextFile } from "../text-file.ts";
import { FieldReader, type Fields, isFields, itemsOf, restOfPart, textFrom } from "../values.ts";
import { priorityNamed } from "../vocabulary.ts";

const DERIVED = ["id", "subIssuesSummary"];

const GIVEN_UP = ["NOT_PLANNED", "DUPLICATE"];

export const readGitHub = (file: TextFile): Backlog => ({
  format: "github",
  async *records() {
    for (const { value, index } of jsonItems(file, ["$.*"])) {
      if (isFields(value) && "title" in value && ("number" in value || "url" in value))
        yield recordOf(value, `item ${index + 1}`);
      else
        throw new VouchError(
          "invalid_input",
          `Item ${index + 1} of ${file.name} is no GitHub issue, which has a number and a title.`,
          "Write the file with: gh issue list --state all --limit 100000 --json number,title,body,state,labels,…",
        );
    }
  },
});

/** `gh` gives some lists as arrays, and some as GraphQL connections. */
const nodesOf = (value: unknown): unknown[] => itemsOf(isFields(value) && "nodes" in value ? value.nodes : value);

/** Lists the names of users, labels and the like. */
const namesOf = (value: unknown): string[] =>
  nodesOf(value)
    .map((node) => textFrom(isFields(node) ? (node.login ?? node.name ?? node.title) : node))
    .filter(Boolean);

function addressOf(issue: unknown): { repository: string | undefined; number: string } {
  const { url, number }: Fields = isFields(issue) ? issue : { number: issue };
  const [, repository, inUrl] = /\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)$/.exec(textFrom(url)) ?? [];
  return { repository, number: textFrom(number ?? inUrl) };
}

function recordOf(fields: Fields, place: string): ForeignTask | Skip {
  const issue = new FieldReader(fields, [...DERIVED, "number"]);
  const own = addressOf(fields);
  const id = own.number && `#${own.number}`;
  if (/\/pull\/\d+$/.test(textFrom(fields.url))) return { place, id, skipped: "not_a_task" };

  const linked = (name: string) =>
    nodesOf(issue.take(name))
      .map(addressOf)
      .map(
        ({ repository, number }) =>
          `${own.repository && repository !== own.repository ? (repository ?? "") : ""}#${number}`,
      );
  const [isClosed, why] = [issue.take("closed") === true || Boolean(fields.closedAt), issue.text("stateReason")];
  const state = issue.text("state") || (isClosed ? "CLOSED" : "OPEN");
  const isGivenUp = GIVEN_UP.includes(why.toUpperCase());
  const labelNodes = [...nodesOf(issue.take("labels")), ...nodesOf(issue.take("issueType"))];
  const labels = namesOf(labelNodes);
  const comments = nodesOf(issue.take("comments")).map(commentOf);
  return foreignTask({
    place,
    id,
    title: issue.text("title"),
    description: issue.text("body"),
    status: (isGivenUp ? why : state).toLowerCase(),
    priority: labels.map(priorityIn).find((word) => word !== undefined && priorityNamed(word) !== undefined) ?? "",
    labels,
    assignees: namesOf(issue.take("assignees")),
    reporter: namesOf(issue.take("author"))[0] ?? "",
    created: issue.text("createdAt"),
    updated: issue.text("updatedAt"),
    finished: issue.text("closedAt"),
    comments: comments.map(({ said }) => said),
    links: [
      ...linksTo("parent", linked("parent")),
      ...linksTo("child", linked("subIssues")),
      ...linksTo("after", linked("blockedBy")),
      ...linksTo("blocks", linked("blocking")),
    ],
    fields: [...milestoneOf(issue.take("milestone")), ...comments.flatMap(({ fields }) => fields), ...issue.rest()],
    dropped: [
      ...comments.flatMap(({ left: dropped }) => dropped),
      ...(labelNodes.some(isDescribed) ? ["the colours and descriptions of labels"] : []),
    ],
  });
}

const isDescribed = (label: unknown) => isFields(label) && Boolean(label.color || label.description);

function commentOf(given: unknown, index: number) {
  const comment = new FieldReader(isFields(given) ? given : { body: given }, ["id", "viewerDidAuthor"]);
  const [author = ""] = namesOf(comment.take("author"));
  const said = { author, at: comment.text("createdAt"), text: comment.text("body") };
  const dropped =
    comment.text("url") + comment.text("authorAssociation") ? ["each comment's address and its author's role"] : [];
  return { said, left: dropped, fields: restOfPart(comment, "comment", String(index + 1)) };
}

function milestoneOf(given: unknown): OtherField[] {
  const details = new FieldReader(isFields(given) ? given : {}, ["title", "number"]);
  return namesOf(given).flatMap((value) => [{ name: "milestone", value }, ...restOfPart(details, "milestone", value)]);
}

/** GitHub has no priority, so projects use labels such as "P1" and "priority: high". */
const priorityIn = (label: string) => /^(?:priority\W+|(?=p\d$))(.+)/i.exec(label)?.[1];
