import { Readable } from "node:stream";
import { CsvError, type Options, parse } from "csv-parse";
import { parse as parseText } from "csv-parse/sync";
import { VouchError } from "../../../core/errors/errors.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import { clip, quoted } from "../../../util/text/text.ts";
import { unescapeFormula } from "../../transfer/formula.ts";
import type { Backlog } from "../foreign-task.ts";
import { CONFLICT_MARKER, conflictAt, requireNoConflict, type TextFile } from "../text-file.ts";
import { sheetColumnsOf } from "./sheet-columns.ts";
import { dialectOf } from "./sheet-dialects.ts";
import { namesIn } from "./sheet-links.ts";
import { type Headings, recordOf } from "./sheet-row.ts";

const DELIMITERS = [",", ";", "\t", "|"];

/** The header is sought among this many rows. */
const TOP_ROWS = 50;

const LENIENT: Options = {
  record_delimiter: "\n",
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: LIMITS.importRecordBytes,
};

interface Layout extends Omit<Headings, "dialect"> {
  delimiter: string;
  /** The rows before the header. */
  above: string[][];
}

export function readSheet(file: TextFile): Backlog {
  const layout = layoutOf(file);
  const headings = { ...layout, dialect: dialectOf(layout.header) };
  const levelAt = (index: number) => Number(/\d+/.exec(layout.header[index] ?? ""));
  const levels = layout.columns
    .flatMap((column, index) => (column === "title" || column === "subtitle" ? index : []))
    .sort((a, b) => levelAt(a) - levelAt(b));
  const caption = layout.above.flat().join(" ").trim();
  return {
    format: "csv",
    async *records() {
      let number = 0;
      // In a tree, this is the latest row at each level.
      const branch: string[] = [];
      for await (const row of rowsOf(file, layout.delimiter)) {
        const place = `row ${++number}`;
        if (isMarker(row, layout.header.length)) throw conflictAt(file.name, place);
        if (number <= layout.above.length + 1) continue;
        const cells = row.map(cellText);
        const isHeaderAgain = layout.header.length > 1 && layout.header.every((name, index) => name === cells[index]);
        // A table that was pasted from a chat ends in a code fence.
        if (isHeaderAgain || /^(```)?$/.test(cells.join(""))) continue;
        const task = await recordOf(cells, headings, place);
        const level = levels.length > 1 ? levels.findLastIndex((index) => cells[index]) : -1;
        if (level >= 0) {
          branch.length = level;
          const parent = branch.findLast(Boolean);
          if (parent && !task.links.some(([kind]) => kind === "parent")) task.links.push(["parent", parent]);
          if (!task.id) task.alias = place;
          branch.push(task.id || place);
        }
        yield task;
      }
    },
    normaliseId,
    namesIn,
    notices: caption
      ? [{ code: "NOT_IMPORTED", message: `Above the header, ${quoted(caption)} was passed over.` }]
      : [],
  };
}

/** Picks the delimiter and header row that give the most known columns, one of which must be the title. */
function layoutOf(file: TextFile): Layout {
  const { name, head } = file;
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
  requireNoConflict(file);
  throw new VouchError(
    "invalid_input",
    `${name} is in no format that Vouch knows. As a sheet, it has no column of titles.`,
    'Head that column "title". Vouch also reads Beads, Backlog.md, Task Master, Trello and `gh issue list --json`.',
  );
}

async function* rowsOf(file: TextFile, delimiter: string): AsyncGenerator<string[]> {
  const { name, pieces } = file;
  try {
    yield* Readable.from(pieces(), { highWaterMark: 1 }).compose(parse({ ...LENIENT, delimiter }));
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    requireNoConflict(file);
    const message = `${name} cannot be read as a sheet from row ${Number(cause.records) + 1}: ${clip(cause.message, 200)}.`;
    const remedy =
      cause.code === "CSV_MAX_RECORD_SIZE" ? "Shorten that row, close its quotes" : "Close the quotes in that row";
    throw new VouchError("invalid_input", message, `${remedy}, or save the sheet again.`, { cause });
  }
}

/** A title may begin like a marker, but then its row has more in it. The label of a marker may hold a delimiter too. */
const isMarker = ([first = "", ...others]: readonly string[], width: number) =>
  first.search(CONFLICT_MARKER) === 0 && (others.length + 1 !== width || !others.some(Boolean));

/** A spreadsheet may show the id 7 as 7.0 or 7E+00. */
function normaliseId(id: string): string {
  const plain = id.normalize("NFKC").replace(/^#|\.0$/g, "");
  return /^\d(\.\d+)?e\+?\d+$/.test(plain) ? String(Number(plain)) : plain;
}

const cellText = (cell: string) => unescapeFormula(cell).trim();
