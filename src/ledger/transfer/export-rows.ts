import * as z from "zod/mini";
import { ExportWriter } from "../../core/export/export-format.ts";
import type { ChunkSink } from "../../core/operation/operation.ts";
import { pagesOf } from "../../store/bulk.ts";
import { TABLES, type Table } from "../../store/catalogue.ts";
import { FORMAT } from "../../store/format.ts";
import { raiseLabel } from "../access/label.ts";
import { isOwner, requireOwner } from "../access/permissions.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { type ReadablePart, readableParts } from "./readable.ts";
import { requireChunkSink, streamChunks } from "./stream-chunks.ts";

export const exportRows = defineOperation({
  summary: "Give out the text of an export: all rows to the owner, and to anyone else those that they may read",
  effect: "read",
  isTraceless: true,
  input: () => z.strictObject({ whole: z.optional(z.boolean()) }),
  async handler(context, { whole }, sink: ChunkSink<string> | undefined) {
    const write = requireChunkSink(sink);
    // A ledger without an owner has never been written to.
    const isWhole = isOwner(context) || context.settings.owner === null;
    if (whole && !isWhole) requireOwner(context, "back it up");
    const shares = isWhole ? undefined : await readableParts(context);
    const scope = shares ? ("readable" as const) : ("whole" as const);
    const writer = new ExportWriter();
    async function* parts() {
      yield writer.header({ version: FORMAT, scope });
      for (const table of TABLES)
        for await (const rows of rowsOf(context, table, shares?.[table] as ReadablePart<Table> | undefined))
          yield writer.rows(table, rows);
      yield writer.trailer();
    }
    const complete = await streamChunks(parts(), write);
    if (shares) context.tell("READABLE_ONLY", "It holds what you may read. Only the owner's export is whole.");
    return { ...writer.counts, scope, complete };
  },
});

async function* rowsOf<T extends Table>(context: Context, table: T, share: ReadablePart<T> = {}) {
  for await (const page of pagesOf(context.db, table, share)) {
    const rows = page.flatMap((row) => (share.shown ? (share.shown(row) ?? []) : row));
    if (table === "tasks" || table === "entries")
      raiseLabel(context, Math.max(0, ...rows.map((row) => Reflect.get(row, "level") as number)));
    if (rows.length > 0) yield rows;
  }
}
