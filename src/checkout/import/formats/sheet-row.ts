import type { OtherField } from "../../../core/import/import-formats.ts";
import { CLASSIFICATIONS } from "../../../core/task/entry-kinds.ts";
import { quoted } from "../../../util/text/text.ts";
import { criteriaIn } from "../../transfer/criteria-list.ts";
import { DATE_ORDERS, parseDate } from "../dates.ts";
import { type ForeignTask, foreignTask, linksTo } from "../foreign-task.ts";
import { hintsAtStop, statusNamed, wordKey } from "../vocabulary.ts";
import { isAboutStatus, type SheetColumn } from "./sheet-columns.ts";
import { type Dialect, markdownOf } from "./sheet-dialects.ts";

// Reads one row of a sheet as a task.

export interface Headings {
  header: string[];
  columns: (SheetColumn | undefined)[];
  dialect: Dialect;
}

// A spreadsheet saves its truth values in its own language.
const YES =
  /^(y|yes|true|x|1|100 ?%|✓|✔\ufe0f?|✅|☑\ufe0f?|done|checked|ja|wahr|oui|vrai|s[ií]m?|verdade(i?)ro|vero|да|истина)$/i;
const NO = /^(|n|no|false|0|-|n\/a|none|null|☐|unchecked|nein|falsch|non|faux|não|falso|нет|ложь)$/i;

const listIn = (cell: string) => cell.split(/[,;|\n]/).flatMap((item) => item.trim() || []);

/** Jira writes "date;author;text". */
function commentIn(cell: string): ForeignTask["comments"][number] {
  const [, at = "", author = "", text = cell] =
    /^(\d[^;\n]{6,28}\d:\d\d[^;\n]{0,12});([^;\n]*);(.*)$/s.exec(cell) ?? [];
  return { author, at, text };
}

const isDate = (cell: string) => DATE_ORDERS.some((order) => parseDate(cell, order) !== undefined);

const saysPublic = ({ name, value }: OtherField) =>
  name.toLowerCase() === "classification" && value.toLowerCase() === CLASSIFICATIONS[0];

/** A mark is a tick box in one sheet, and a date in the next. */
const isMarked = (cell: string) => YES.test(cell) || isDate(cell);

type Cell = (column: SheetColumn) => string;

export async function recordOf(cells: readonly string[], headings: Headings, place: string): Promise<ForeignTask> {
  const { header, columns, dialect } = headings;
  const all = (wanted: SheetColumn) => cells.filter((cell, index) => cell && columns[index] === wanted);
  const one: Cell = (wanted) => cells[columns.indexOf(wanted)] ?? "";
  const criteria = all("criteria").join("\n");
  const accepted = criteriaIn(dialect.hasHtml ? await markdownOf(criteria) : criteria);
  const [done, cancelled, resolution] = [one("is_done"), one("is_cancelled"), one("resolution")];
  const finished = [one("finished"), ...[done, cancelled].filter(isDate)].find(Boolean) ?? "";
  const outcome = all("outcome").join("\n\n");
  const isSaid = (column: SheetColumn) => !NO.test(one(column)) && !YES.test(one(column)) && one(column) !== finished;
  const isSpare: Partial<Record<SheetColumn, boolean>> = {
    alias: true,
    category: true,
    deferred: true,
    resolution: outcome !== "",
    is_done: isSaid("is_done") && statusNamed(done) !== "done",
    is_cancelled: isSaid("is_cancelled"),
    is_held: isSaid("is_held"),
    archived: isSaid("archived"),
  };
  const others = cells.flatMap((value, index) => {
    const column = columns[index];
    return value && (!column || isSpare[column]) ? { name: header[index] || `column ${index + 1}`, value } : [];
  });
  const fields = others.filter((field) => !saysPublic(field));
  const other = (wanted: string) => fields.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
  const task = foreignTask({
    place,
    id: one("id"),
    alias: one("alias"),
    title: all("subtitle").at(-1) ?? one("title"),
    description: one("description"),
    ...standingIn(one, finished, fields, headings),
    outcome: outcome || (/^unresolved$/i.test(resolution) ? "" : resolution),
    priority: one("priority"),
    labels: all("labels").flatMap(listIn),
    criteria: accepted.criteria,
    assignees: dialect.hasOneAssignee ? all("assignees") : all("assignees").flatMap(listIn),
    reporter: one("reporter"),
    created: one("created"),
    updated: one("updated"),
    finished,
    comments: all("comments").map(commentIn),
    links: [
      ...linksTo("parent", all("parent")),
      ...linksTo("child", all("children")),
      ...linksTo("after", all("after")),
      ...linksTo("blocks", all("blocks")),
    ],
    fields: [...accepted.fields, ...fields],
    readers: { group: other("group"), classification: other("classification") },
  });
  return { ...task, ...(await dialect.amend?.(task)) };
}

/** Gathers all that a row says on whether its task is open. */
function standingIn(
  one: Cell,
  finished: string,
  others: readonly OtherField[],
  { header, columns, dialect }: Headings,
) {
  const [status, done, archived, held] = [one("status"), one("is_done"), one("archived"), one("is_held")];
  const [category, resolution] = [statusNamed(one("category")), statusNamed(one("resolution"))];
  const isTicked = YES.test(done) || statusNamed(done) === "done";
  // A task keeps its old date and resolution in some trackers when it is opened again.
  const isDenied =
    (/[^-]/.test(done) && !isDate(done)) || wordKey(status) === "reopened" || (category ?? "done") !== "done";
  const isGivenUp = isMarked(one("is_cancelled")) || (resolution === "cancelled" && wordKey(status) !== "reopened");
  const isDone = isTicked || (!isDenied && (isMarked(finished) || resolution === "done"));
  const isOpen = dialect.marksEndings && !hintsAtStop(status);

  // Where a row has no status, any column may hold it under a header that Vouch does not know.
  const mayBeStatus = (name: string) => isAboutStatus(name) || (status === "" && !dialect.marksEndings);
  // So may a tick, unless the sheet has a column for that. A 1 is more likely a count.
  const mayBeDone = (name: string) =>
    !columns.includes("is_done") && (mayBeStatus(name) || wordKey(name) === "checkbox");
  const rival = others.find(
    ({ name, value }) =>
      (mayBeStatus(name) && ["done", "cancelled", "blocked"].includes(statusNamed(value) ?? "")) ||
      (mayBeDone(name) && YES.test(value) && value !== "1"),
  );
  const saysOpen = /^not? |^\d+([.,]\d+)? ?%?$/i.test(done) || (statusNamed(done) !== undefined && !hintsAtStop(done));
  const marks: SheetColumn[] = [
    "archived",
    "is_cancelled",
    ...(isDenied ? [] : ["finished" as const]),
    ...(saysOpen ? [] : ["is_done" as const]),
  ];
  const unread = marks.find((column) => !NO.test(one(column)) && !isMarked(one(column)));
  const unclear = rival ?? (unread && { name: header[columns.indexOf(unread)] ?? "", value: one(unread) });
  return {
    status,
    impliedStatus: statusNamed(status) ?? category ?? (isOpen ? "todo" : undefined),
    ending: isGivenUp ? "cancelled" : isDone ? "done" : undefined,
    archived: isMarked(archived) || wordKey(archived) === "archived",
    hold: NO.test(held) ? "" : `Its ${quoted(header[columns.indexOf("is_held")] ?? "")} is ${quoted(held)}.`,
    deferred: NO.test(one("deferred")) ? "" : one("deferred"),
    doubt: unclear ? `Its ${quoted(unclear.name)} is ${quoted(unclear.value)}` : "",
  } satisfies Partial<ForeignTask>;
}
