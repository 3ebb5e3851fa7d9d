import * as z from "zod/mini";
import { VouchError } from "../../core/errors.ts";
import { optional, reference } from "../../core/fields.ts";
import type { SourceFiles } from "../../core/measurement.ts";
import { parseRef } from "../../core/refs.ts";
import { visibleEntries } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context.ts";
import { type Entry, entryOf, notFound, toEntry } from "../entries/entry.ts";
import { type EntryLine, linesOf } from "../entries/lines.ts";
import { fitPage, type Page, pagingFields, resumePaging } from "../paging.ts";
import { linkingTo, targetsOf } from "./dependants.ts";
import { resolveSource } from "./resolve.ts";

export interface Impact extends Page<EntryLine & { via: string | null }> {
  source: { id: string; status: string };
}

interface Dependant {
  entry: Entry;
  /** The note or asset through which it rests on the source. Null where it refers to the source itself. */
  via: string | null;
}

export const impact = defineOperation({
  summary: "List the tasks and notes that rest on a source, directly or through other notes",
  effect: "read",
  input: () =>
    z.strictObject({
      ref: optional(reference(), "The source, such as note:42 or file:docs/spec.md"),
      ...pagingFields(),
    }),
  async handler(context, given, files: SourceFiles | undefined): Promise<Impact> {
    const paging = resumePaging(context, impact, given);
    if (paging.input.ref === undefined)
      throw new VouchError("invalid_input", "Name a source.", "For example: vouch impact note:42");
    const ref = parseRef(paging.input.ref);
    const source = await resolveSource(context, ref, { files });
    const entry = source.status === "unavailable" ? null : source.entry;
    // What rested on a file is of most interest once the file is gone.
    if (!entry && ref.type !== "file") throw notFound(ref);

    const all = (await dependantsOf(context, entry, targetsOf(entry ?? ref))).sort((a, b) => a.entry.id - b.entry.id);
    const shown = all.filter(({ entry }) => entry.id > (paging.after?.[0] ?? 0)).slice(0, paging.fetch);
    const lines = await linesOf(
      context,
      shown.map(({ entry }) => entry),
    );
    const items = lines.map((line, index) => ({ ...line, via: shown[index]?.via ?? null }));
    const page = fitPage(paging, {
      items,
      positions: shown.map(({ entry }) => [entry.id]),
      total: all.length,
      command: "vouch impact",
    });
    return { source: { id: source.ref, status: source.status }, ...page };
  },
});

/** Nearest first, and only through what the caller can read. Messages are talk, and nothing rests on them by being named there. */
async function dependantsOf(context: Context, source: Entry | null, targets: string[]): Promise<Dependant[]> {
  const found = new Map<number, Dependant>();
  const queue: { targets: string[]; via: string | null; task_id: number | null }[] = [
    { targets, via: null, task_id: source?.type === "note" ? source.task_id : null },
  ];
  const add = (entry: Entry, via: string | null) => {
    if (found.has(entry.id) || entry.id === source?.id) return;
    found.set(entry.id, { entry, via });
    if (entry.type !== "task") queue.push({ targets: targetsOf(entry), via: entry.ref, task_id: entry.task_id });
  };
  for (const { targets, via, task_id } of queue) {
    const rows = await visibleEntries(context)
      .selectAll()
      .where("id", "in", linkingTo(context, targets).select("entry_id"))
      .where((entry) => entry.and([entry("type", "!=", "msg"), entry("status", "in", ["current", "disputed"])]))
      .orderBy("id")
      .execute();
    // A replacement names what it replaces without resting on it.
    for (const row of rows) if (row.replaces_id === null || row.replaces_id !== source?.id) add(toEntry(row), via);
    if (task_id !== null) add(await entryOf(context, "task", task_id), via);
  }
  return [...found.values()];
}
