import { Readable } from "node:stream";
import { CsvError, type Options, parse } from "csv-parse";
import { parse as parseText } from "csv-parse/sync";
import { VouchError } from "../../../core/errors/errors.ts";
import type { OtherField } from "../../../core/import/import-formats.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import { CLASSIFICATIONS } from "../../../core/task/entry-kinds.ts";
import { clip, quoted } from "../../../util/text/text.ts";
import { criteriaIn } from "../../transfer/criteria-list.ts";
import { unescapeFormula } from "../../transfer/formula.ts";
import { DATE_ORDERS, parseDate } from "../dates.ts";
import { type Backlog, type ForeignTask, foreignTask, linksTo } from "../foreign-task.ts";
import type { TextFile } from "../text-file.ts";
import { statusNamed } from "../vocabulary.ts";
import { type SheetColumn, sheetColumnsOf } from "./sheet-columns.ts";

const DELIMITERS = [",", ";", "\t", "|"];

/** The header is sought among this many rows. */
const TOP_ROWS = 50;

const LENIENT: Options = {
  record_delimiter: "\n",
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: LIMITS.importRecordBytes,
};

const YES = /^(y|yes|true|x|1|100 ?%|✓|✔\ufe0f?|✅|done)$/i;
const NO = /^(|n|no|false|0|-)$/i;

interface Layout {
  delimiter: string;
  /** The rows before the header. */
  above: string[][];
  header: string[];
  columns: (SheetColumn | undefined)[];
}

export function readSheet(file: TextFile): Backlog {
  const layout = layoutOf(file);
  const caption = layout.above.flat().join(" ").trim();
  return {
    format: "csv",
    async *records() {
      let number = 0;
      for await (const row of rowsOf(file, layout.delimiter)) {
        if (++number <= layout.above.length + 1) continue;
        const cells = row.map(cellText);
        const isHeaderAgain = layout.header.length > 1 && layout.header.every((name, index) => name === cells[index]);
        if (!isHeaderAgain && cells.some(Boolean)) yield recordOf(cells, layout, `row ${number}`);
      }
    },
    normaliseId: (id) => id.replace(/^#|\.0$/g, ""),
    linksByTitle: true,
    notices: caption
      ? [{ code: "NOT_IMPORTED", message: `Above the header, ${quoted(caption)} was passed over.` }]
      : [],
  };
}

/** Picks the delimiter and header row that give the most known columns, one of which must be the title. */
function layoutOf({ name, head }: TextFile): Layout {
  const candidates = DELIMITERS.flatMap((delimiter) => {
    // The head of the file may end in the middle of a cell.
    const rows: string[][] = parseText(head, { ...LENIENT, delimiter, to: TOP_ROWS, skip_records_with_error: true });
    return rows.map((row, index) => {
      const header = row.map(cellText);
      return { delimiter, above: rows.slice(0, index), header, columns: sheetColumnsOf(header) };
    });
  });
  const known = ({ columns }: Layout) => new Set(columns.filter(Boolean)).size;
  const [best] = candidates.filter(({ columns }) => columns.includes("title")).sort((a, b) => known(b) - known(a));
  // A status such as "todo" also reads as the name of a title column. Its row is data if a better header stands above it.
  const isBelowHeader = (row: Layout) =>
    candidates.some(
      (other) =>
        other.delimiter === row.delimiter &&
        other.above.length < row.above.length &&
        other.header.length === row.header.length &&
        known(other) > known(row),
    );
  if (best && !isBelowHeader(best)) return best;
  throw new VouchError(
    "invalid_input",
    `${name} is in no format that Vouch knows. As a sheet, it has no column of titles.`,
    'Head that column "title". Vouch also reads Beads, Backlog.md, Task Master and `gh issue list --json`.',
  );
}

async function* rowsOf({ name, pieces }: TextFile, delimiter: string): AsyncGenerator<string[]> {
  try {
    yield* Readable.from(pieces(), { highWaterMark: 1 }).compose(parse({ ...LENIENT, delimiter }));
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    const message = `${name} cannot be read as a sheet from row ${Number(cause.records) + 1}: ${clip(cause.message, 200)}.`;
    const remedy =
      cause.code === "CSV_MAX_RECORD_SIZE" ? "Shorten that row, close its quotes" : "Close the quotes in that row";
    throw new VouchError("invalid_input", message, `${remedy}, or save the sheet again.`, { cause });
  }
}

const cellText = (cell: string) => unescapeFormula(cell).trim();

const listIn = (cell: string) => cell.split(/[,;|\n]/).flatMap((item) => item.trim() || []);

/** Spaces separate ids too, but not the words of a title. */
const targetsIn = (cell: string) =>
  listIn(cell).flatMap((item) => (item.split(/\s+/).every((word) => /\d/.test(word)) ? item.split(/\s+/) : item));

/** Jira writes "date;author;text". */
function commentIn(cell: string): ForeignTask["comments"][number] {
  const [, at = "", author = "", text = cell] =
    /^(\d[^;\n]{6,28}\d:\d\d[^;\n]{0,12});([^;\n]*);(.*)$/s.exec(cell) ?? [];
  return { author, at, text };
}

const isDate = (cell: string) => DATE_ORDERS.some((order) => parseDate(cell, order) !== undefined);

const saysPublic = ({ name, value }: OtherField) =>
  name.toLowerCase() === "classification" && value.toLowerCase() === CLASSIFICATIONS[0];

function recordOf(cells: readonly string[], { header, columns }: Layout, place: string): ForeignTask {
  const all = (wanted: SheetColumn) => cells.filter((cell, index) => cell && columns[index] === wanted);
  const one = (wanted: SheetColumn) => cells[columns.indexOf(wanted)] ?? "";
  const accepted = criteriaIn(all("criteria").join("\n"));
  // "Completed" is a tick box in one sheet, and a date in the next.
  const [done, resolution] = [one("is_done"), one("resolution")];
  const isTicked = YES.test(done) || statusNamed(done) === "done";
  const finished = one("finished") || (isTicked || NO.test(done) ? "" : done);
  const status = statusNamed(one("status"));
  const isGivenUp = statusNamed(resolution) === "cancelled";
  const isDenied = /[^-]/.test(done) && !isDate(done);
  // A cancelled or failed task may be ticked too. Without a tick or a known status, a finish date means done, unless
  // the tick box says "no".
  const isDone = isTicked
    ? status !== "cancelled" && status !== "failed"
    : status === undefined && !isDenied && isDate(finished);
  const outcome = all("outcome").join("\n\n");
  const isSpare: Partial<Record<SheetColumn, boolean>> = {
    alias: true,
    resolution: outcome !== "",
    is_done: !isTicked && !NO.test(done) && done !== finished,
  };
  const others = cells.flatMap((value, index) => {
    const column = columns[index];
    return value && (!column || isSpare[column]) ? { name: header[index] || `column ${index + 1}`, value } : [];
  });
  const fields = others.filter((field) => !saysPublic(field));
  const other = (wanted: string) => fields.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
  return foreignTask({
    place,
    id: one("id"),
    alias: one("alias"),
    title: one("title"),
    description: one("description"),
    status: one("status"),
    impliedStatus: isGivenUp ? "cancelled" : isDone ? "done" : undefined,
    outcome: outcome || (/^unresolved$/i.test(resolution) ? "" : resolution),
    archived: !NO.test(one("archived")),
    priority: one("priority"),
    labels: all("labels").flatMap(listIn),
    criteria: accepted.criteria,
    assignees: all("assignees").flatMap(listIn),
    reporter: one("reporter"),
    created: one("created"),
    updated: one("updated"),
    finished,
    comments: all("comments").map(commentIn),
    links: [
      ...linksTo("parent", all("parent")),
      ...linksTo("after", all("after").flatMap(targetsIn)),
      ...linksTo("blocks", all("blocks").flatMap(targetsIn)),
    ],
    fields: [...accepted.fields, ...fields],
    readers: { group: other("group"), classification: other("classification") },
  });
}
