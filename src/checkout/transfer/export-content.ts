// Kept content in an export. The ledger may be on a server, so its rows are sealed again here, with the content after them.

import { isUtf8 } from "node:buffer";
import type { Notice } from "../../core/errors/notices.ts";
import type { CarriedObject } from "../../core/export/carried-content.ts";
import { CONTENT_TABLE, ExportWriter, isRowOf, isTrailer, readExport } from "../../core/export/export-format.ts";
import { MIB } from "../../core/input/limits.ts";
import type { ChunkSink } from "../../core/operation/operation.ts";
import { carryContent } from "../content-upkeep/carry.ts";
import { linesIn } from "../content-upkeep/export-lines.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { fillFile } from "./destination.ts";

const PART_BYTES = 3 * MIB;

/** Text stays text, which can be searched and compresses well. */
function rowsOf({ type, id, bytes }: CarriedObject): object[] {
  if (type !== "tree" && bytes.length <= PART_BYTES && isUtf8(bytes) && !bytes.includes(0))
    return [{ type, id, text: bytes.toString() }];
  return Array.from({ length: Math.max(1, Math.ceil(bytes.length / PART_BYTES)) }, (_, part) => {
    const end = (part + 1) * PART_BYTES;
    return {
      type,
      id,
      base64: bytes.toString("base64", end - PART_BYTES, end),
      ...(end < bytes.length && { more: true }),
    };
  });
}

/** The kept commit that a row names, if any. */
function commitIn(line: string): string | undefined {
  if (!(isRowOf("tasks", line) || isRowOf("handoffs", line)) || !line.includes('\\"commit\\"')) return undefined;
  const { baseline, body } = JSON.parse(line).row;
  return (body ? JSON.parse(body).code : JSON.parse(baseline))?.commit;
}

/** Passes on what `streamRows` gives, and adds the content that those rows name. */
export async function withContent<Result extends { notices: Notice[] }>(
  workspace: Workspace,
  write: ChunkSink<string>,
  streamRows: (write: ChunkSink<string>) => Promise<Result>,
): Promise<Result> {
  const [writer, commits] = [new ExportWriter(), new Set<string>()];
  const result = await streamRows(async (text) => {
    const lines = text.split("\n").filter((line) => line !== "" && !isTrailer(line));
    for (const commit of lines.flatMap((line) => commitIn(line) ?? [])) commits.add(commit);
    if (lines.length > 0) await write(writer.copied(lines));
  });
  const notices = await carryContent(workspace, commits, async (object) => {
    for (const row of rowsOf(object)) await write(writer.rows(CONTENT_TABLE, [row]));
  });
  await write(writer.trailer());
  return { ...result, notices: [...result.notices, ...notices] };
}

/** Rewrites an export. `rewrite` gives the rows that take a line's place, or nothing for a line that stays. */
export async function rewriteExport(
  file: string,
  rewrite: (line: string) => { table: string; rows: object[] } | undefined,
): Promise<void> {
  // The new seal must not vouch for a file that the old one did not.
  await readExport(linesIn(file));
  await fillFile(file, async (write) => {
    const writer = new ExportWriter();
    for await (const lines of linesIn(file))
      for (const line of lines.filter((line) => line !== "" && !isTrailer(line))) {
        const instead = rewrite(line);
        write(instead ? writer.rows(instead.table, instead.rows) : writer.copied([line]));
      }
    write(writer.trailer());
  });
}

/** Rewrites an export with these objects in place of those of the same ids. */
export function replaceInExport(file: string, objects: readonly CarriedObject[]): Promise<void> {
  const replacements = new Map(objects.map((object) => [object.id, rowsOf(object)]));
  return rewriteExport(file, (line) => {
    const rows = isRowOf(CONTENT_TABLE, line) && replacements.get(JSON.parse(line).row.id);
    return rows ? { table: CONTENT_TABLE, rows: rows.splice(0) } : undefined;
  });
}
