import { VouchError } from "../../../core/errors/errors.ts";
import type { OtherField } from "../../../core/import/import-formats.ts";
import { clip, quoted } from "../../../util/text/text.ts";
import { type Backlog, type ForeignTask, foreignTask, linksTo, type Skip } from "../foreign-task.ts";
import { jsonItems } from "../json-items.ts";
import type { TextFile } from "../text-file.ts";
import { FieldReader, type Fields, isFields, itemsOf, restOfPart, textFrom } from "../values.ts";
import { priorityNamed, statusNamed } from "../vocabulary.ts";

const DERIVED = [
  ...["id", "number", "subIssuesSummary", "node_id", "assignee", "score", "repository", "sub_issues_summary"],
  ...["repository_url", "labels_url", "comments_url", "events_url", "timeline_url", "issue_dependencies_summary"],
];

/** The REST API's names for fields, each with the name that `gh issue list` gives it. */
const REST_NAMES = new Map([
  ["html_url", "url"],
  ["user", "author"],
  ["type", "issueType"],
  ["state_reason", "stateReason"],
  ["created_at", "createdAt"],
  ["updated_at", "updatedAt"],
  ["closed_at", "closedAt"],
  ["parent_issue_url", "parent"],
]);

/** Only pull requests have these fields. */
const OF_PULL_REQUESTS = ["pull_request", "head", "headRefName", "baseRefName", "isDraft", "mergedAt"];

const GIVEN_UP = ["NOT_PLANNED", "DUPLICATE"];

export function readGitHub(file: TextFile): Backlog {
  let lacksState = false;
  return {
    format: "github",
    async *records() {
      let count = 0;
      for (const { value, key } of jsonItems(file, [/^\s*\[/.test(file.head) ? "$.*" : "$"], { isPaged: true })) {
        // `gh api` prints an error where the next page would be.
        const error = key === "message" ? value : isFields(value) && !("title" in value) && value.message;
        if (error) throw refusal(`${file.name} holds an error from GitHub: ${clip(textFrom(error), 200)}`);
        // A page is a list under --slurp, and a search gives its issues as `items`.
        for (const issue of itemsOf(isFields(value) && "items" in value ? value.items : value)) {
          count++;
          if (!isFields(issue) || !("title" in issue && ("number" in issue || "url" in issue)))
            throw refusal(`Item ${count} of ${file.name} is no GitHub issue, which has a number and a title.`);
          lacksState ||= !["state", "closed", "closedAt", "closed_at"].some((name) => name in issue);
          yield recordOf(inOneShape(issue), `item ${count}`);
        }
      }
    },
    get notices() {
      const message = "The file does not say which issues are closed, so all count as open. Add state to gh's --json.";
      return lacksState ? [{ code: "NOT_IMPORTED" as const, message }] : [];
    },
  };
}

const refusal = (message: string) =>
  new VouchError(
    "invalid_input",
    message,
    "Write the file with: gh issue list --state all --limit 100000 --json number,title,body,state,labels,…",
  );

function inOneShape(issue: Fields): Fields {
  const renamed = Object.entries(issue).flatMap(([name, value]) => {
    if (name === "url" && "html_url" in issue) return [];
    if (name === "closed_by") return [[name, namesOf(value)]];
    if (name === "reactions" && isFields(value)) return [[name, value.total_count || null]];
    return [[REST_NAMES.get(name) ?? name, value]];
  });
  return { assignees: issue.assignee, ...Object.fromEntries(renamed) };
}

/** `gh` gives some lists as arrays, and some as GraphQL connections. */
const nodesOf = (value: unknown): unknown[] => itemsOf(isFields(value) && "nodes" in value ? value.nodes : value);

/** Lists the names of users, labels and the like. */
const namesOf = (value: unknown): string[] =>
  nodesOf(value)
    .map((node) => textFrom(isFields(node) ? (node.login ?? node.name ?? node.title) : node))
    .filter(Boolean);

function addressOf(issue: unknown): { repository: string | undefined; number: string } {
  const { url, number }: Fields = isFields(issue)
    ? issue
    : /\//.test(textFrom(issue))
      ? { url: issue }
      : { number: issue };
  const [, repository, inUrl] = /\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)$/.exec(textFrom(url)) ?? [];
  return { repository, number: textFrom(number ?? inUrl) };
}

function recordOf(fields: Fields, place: string): ForeignTask | Skip {
  const issue = new FieldReader(fields, DERIVED);
  const own = addressOf(fields);
  const id = own.number && `#${own.number}`;
  const isPullRequest =
    /\/pull\/\d+$/.test(textFrom(fields.url)) ||
    fields.state === "MERGED" ||
    OF_PULL_REQUESTS.some((name) => fields[name] != null);
  if (isPullRequest) return { place, id, skipped: "not_a_task" };

  // A search can mix the issues of several repositories, so a link names its own.
  const nameOf = (other: unknown) => {
    const { repository = own.repository, number } = addressOf(other);
    return `${own.repository ? repository : ""}#${number}`;
  };
  const linked = (name: string) => nodesOf(issue.take(name)).map(nameOf);
  const [isClosed, why] = [issue.take("closed") === true || Boolean(fields.closedAt), issue.text("stateReason")];
  const state = issue.text("state") || (isClosed ? "CLOSED" : "OPEN");
  const isGivenUp = GIVEN_UP.includes(why.toUpperCase());
  const labelNodes = [...nodesOf(issue.take("labels")), ...nodesOf(issue.take("issueType"))];
  const labels = namesOf(labelNodes);
  // The REST API gives only the number of comments.
  const said = issue.take("comments");
  const comments = typeof said === "number" ? [] : nodesOf(said).map(commentOf);
  return foreignTask({
    place,
    id,
    alias: nameOf(fields),
    hold: holdOf(fields, labels),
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
      ...(typeof said === "number" && said > 0
        ? ["the comments, which `gh issue list` gives and this file only counts"]
        : []),
      ...(labelNodes.some(isDescribed) ? ["the colours and descriptions of labels"] : []),
    ],
  });
}

/** GitHub has no status for work that is put off, so projects use labels such as "on hold" and "status: blocked". */
function holdOf(issue: Fields, labels: readonly string[]): string {
  const label = labels.find((name) =>
    ["blocked", "cancelled"].includes(statusNamed(name.replace(/^(status|state)\W+/i, "")) ?? ""),
  );
  if (label) return `It is labelled ${quoted(label)}.`;
  const summary = issue.issue_dependencies_summary;
  if (isFields(summary) && Number(summary.blocked_by) > 0 && !issue.blockedBy)
    return "It is blocked by open issues, which the file does not name.";
  const { repository } = addressOf(issue);
  const outside = nodesOf(issue.blockedBy)
    .filter((other) => isFields(other) && other.state === "OPEN")
    .map(addressOf)
    .find((other) => repository && other.repository && other.repository !== repository);
  return outside ? `It waits for ${outside.repository}#${outside.number}.` : "";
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
  const whole: Fields = isFields(given) ? given : {};
  const details = new FieldReader({ description: whole.description, dueOn: whole.dueOn ?? whole.due_on });
  return namesOf(given).flatMap((value) => [{ name: "milestone", value }, ...restOfPart(details, "milestone", value)]);
}

/** GitHub has no priority, so projects use labels such as "P1" and "priority: high". */
const priorityIn = (label: string) => /^(?:priority\W+|(?=p\d$))(.+)/i.exec(label)?.[1];
