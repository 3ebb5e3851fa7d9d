// Takes a file's lines out of a ledger's rows, whether those are in a database or in an export.

import type { StoredFile } from "../measurement/file-diff.ts";
import { type Remark, withoutLines } from "../task/remark.ts";

export const ERASED_FILE = "it has been erased";

export const isUnder = (path: string, other: string): boolean => `${other}/`.startsWith(`${path}/`);

/** The tables that hold lines, in the order in which their rows must be given. */
export const TABLES_WITH_LINES = ["diffs", "reviews", "inbox"] as const;

export type TableWithLines = (typeof TABLES_WITH_LINES)[number];

/** Gives the columns that change in a row. A path also stands for all files under it. */
export function fileEraser(paths: readonly string[]) {
  const isErased = ({ path, moved_from = path }: { path: string; moved_from?: string | undefined }) =>
    paths.some((erased) => isUnder(erased, path) || isUnder(erased, moved_from));
  const quoting: Remark[] = [];
  const holdsLines = (file: StoredFile) => isErased(file) && file.lines.length > 0;
  const quotesLine = (remark: Remark) => isErased(remark) && remark.text !== null;

  return (table: TableWithLines, row: Readonly<Record<string, unknown>>): Record<string, string> => {
    if (table === "diffs") {
      const files: StoredFile[] = JSON.parse(String(row.files));
      if (!files.some(holdsLines)) return {};
      const left = files.map((file) => (isErased(file) ? { ...file, lines: [], cut: 0, reason: ERASED_FILE } : file));
      return { files: JSON.stringify(left) };
    }
    if (table === "reviews") {
      const remarks: Remark[] = JSON.parse(String(row.remarks ?? "[]"));
      if (!remarks.some(quotesLine)) return {};
      quoting.push(...remarks.filter(quotesLine));
      return {
        remarks: JSON.stringify(remarks.map((remark) => (isErased(remark) ? { ...remark, text: null } : remark))),
      };
    }
    const message = withoutLines(String(row.message), quoting);
    return message === row.message ? {} : { message };
  };
}
