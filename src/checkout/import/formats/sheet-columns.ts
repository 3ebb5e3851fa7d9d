import { wordKey } from "../vocabulary.ts";

/** The headers that each field goes by, best first: Vouch's own, then those of Jira, Linear, Trello, Asana and others. */
const HEADERS = {
  id: "issue key, key, id, identifier, task id, ticket id, card id, issue id, work item id, ticket, number, no, nr, #",
  title:
    "title, summary, task name, task title, card name, issue title, subject, name, task, issue, item, to do, story, title 1",
  description: "description, card description, task description, body, details, notes, content",
  status:
    "status, state, list name, list, column, section column, section, stage, task status, statut, estado, stato, статус, ステータス, 状态, 상태",
  category: "status category",
  is_done: "done, completed, complete, closed, due complete, is done, is completed, checked, erledigt",
  is_cancelled: "cancelled, canceled, cancelled at, canceled at",
  is_held: "blocked, on hold, deferred",
  deferred: "deferred until, defer until, snoozed until",
  resolution: "resolution",
  outcome: "reason, close reason, handoff",
  archived: "archived, archived at, is archived",
  priority: "priority, prio",
  labels: "labels, label, tags, tag, issue type, type, work item type",
  assignees: "assignee, assignees, assigned to, assigned, owner, members, responsible, assign",
  reporter: "reporter, creator, created by, author",
  parent: "parent, parent id, parent key, parent issue, parent task, epic link, custom field epic link, parent item",
  children: "sub items, sub item, sub tasks, sub task",
  after: "after, depends on, dependencies, blocked by, blocked by dependencies, predecessors, inward issue link blocks",
  blocks: "blocks, blocking, is blocking, successors, blocking dependencies, outward issue link blocks",
  criteria: "criteria, acceptance criteria, custom field acceptance criteria, acceptance",
  comments: "comment, comments",
  created: "created, created at, created on, created date, date created, creation date, created time",
  updated:
    "updated, updated at, updated on, updated date, last modified, modified, last updated, last activity date, changed date, last edited time",
  finished:
    "finished, finished at, resolved, completed at, completed on, completed date, date completed, closed at, closed date, closed on, done date",
};

export type SheetColumn = keyof typeof HEADERS | "alias" | "subtitle";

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

/** Notion's first column holds the titles, under whatever name the database gives it. */
const FIRST_TITLE =
  /^(.+ (name|title)|tasks|feature|bug|goal|project|titel|aufgabe|nom|titre|tâche|nombre|título|tarea|nome|tarefa|название|名前|名称|이름)$/i;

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
  // Azure DevOps indents a tree by putting the titles of each level in a column of their own.
  if (/^title ?1$/i.test(header[columns.indexOf("title")] ?? ""))
    for (const [index, name] of header.entries()) if (/^title ?\d+$/i.test(name)) columns[index] ??= "subtitle";
  if (!taken.has("title") && taken.has("status") && !columns[0] && FIRST_TITLE.test(header[0] ?? ""))
    return ["title", ...columns.slice(1)];
  // A simple list may have its titles in a column called "Description".
  if (!taken.has("title") && taken.has("description")) columns[columns.indexOf("description")] = "title";
  return columns;
}

/** The columns of which some can say how a task stands, but which lost to a better one. */
export const isAboutStatus = (name: string): boolean => KNOWN.get(wordKey(name))?.column === "status";
