import { wordKey } from "../vocabulary.ts";

/** The headers that each field goes by, best first: Vouch's own, then those of Jira, Linear, Trello, Asana and others. */
const HEADERS = {
  id: "issue key, key, id, identifier, task id, ticket id, card id, issue id, work item id, ticket, number, no, nr, #",
  title:
    "title, summary, task name, task title, card name, issue title, subject, name, task, issue, item, to do, story",
  description: "description, card description, task description, body, details, notes, content",
  status: "status, state, list name, list, column, section column, section, stage",
  is_done: "done, completed, complete, closed",
  resolution: "resolution",
  outcome: "reason, close reason, handoff",
  archived: "archived, archived at",
  priority: "priority, prio",
  labels: "labels, label, tags, tag, issue type, type, work item type",
  assignees: "assignee, assignees, assigned to, assigned, owner, members, responsible",
  reporter: "reporter, creator, created by, author",
  parent: "parent, parent id, parent key, parent issue, parent task, epic link, custom field epic link",
  after: "after, depends on, dependencies, blocked by, blocked by dependencies, predecessors, inward issue link blocks",
  blocks: "blocks, blocking, blocking dependencies, outward issue link blocks",
  criteria: "criteria, acceptance criteria, custom field acceptance criteria, acceptance",
  comments: "comment, comments",
  created: "created, created at, created on, created date, date created, creation date",
  updated: "updated, updated at, updated on, updated date, last modified, modified, last updated, last activity date",
  finished:
    "finished, finished at, resolved, completed at, completed on, completed date, date completed, closed at, closed date",
};

export type SheetColumn = keyof typeof HEADERS | "alias";

/** A sheet may have several of these, as Jira writes a column for each label. */
const REPEATABLE: readonly SheetColumn[] = [
  "labels",
  "after",
  "blocks",
  "comments",
  "criteria",
  "assignees",
  "outcome",
];

const KNOWN = new Map(
  Object.entries(HEADERS).flatMap(([column, names]) =>
    names.split(", ").map((name, rank) => [wordKey(name), { column: column as SheetColumn, rank }] as const),
  ),
);

/** Maps each header cell to a field, or to undefined if Vouch has none for it. */
export function sheetColumnsOf(header: readonly string[]): (SheetColumn | undefined)[] {
  const columns: (SheetColumn | undefined)[] = header.map(() => undefined);
  const known = header.flatMap((name, index) => {
    const meaning = KNOWN.get(wordKey(name));
    return meaning ? { ...meaning, index } : [];
  });
  const taken = new Set<SheetColumn>();
  for (const { column, index } of known.sort((a, b) => a.rank - b.rank)) {
    // Jira displays one id and links parents by another, so a second id column is an alias.
    const free = column === "id" && taken.has(column) ? "alias" : column;
    if (REPEATABLE.includes(free) || !taken.has(free)) columns[index] = free;
    taken.add(free);
  }
  // A simple list may have its titles in a column called "Description".
  if (!taken.has("title") && taken.has("description")) columns[columns.indexOf("description")] = "title";
  return columns;
}
