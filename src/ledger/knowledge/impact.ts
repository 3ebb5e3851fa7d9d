import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { optional, reference } from "../../core/input/input-fields.ts";
import { parseRef, type Ref } from "../../core/input/refs.ts";
import { disclose, withoutDisclosing } from "../access/label.ts";
import { visibleEntries } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { fitPage, type Page, pagingFields, resumePaging } from "../context/paging.ts";
import { type Entry, entryOf, notFound, toEntry } from "../entries/entries.ts";
import { disclosePosts, type EntryLine, linesOf } from "../posts/posts.ts";
import { refersTo, withPredecessors } from "../sources/dependants.ts";
import { resolveSource } from "../sources/sources.ts";
import { loadTask } from "../tasks/tasks.ts";
import { type Use, usesOf } from "../work/document/document.ts";

export interface ImpactLine extends EntryLine {
  via: string | null;
  /** For a task: the citations, rules and plan in its work that rest on the source, or on `via`. */
  uses: { id: string; kind: Use["kind"]; ref: string }[];
}

export interface Impact extends Page<ImpactLine> {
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
      id: optional(reference(), "The source, such as note:42 or file:docs/spec.md"),
      ...pagingFields(),
    }),
  async handler(context, given): Promise<Impact> {
    const paging = resumePaging(context, impact, given);
    if (paging.input.id === undefined)
      throw new VouchError("invalid_input", "Name a source.", "For example: vouch impact note:42");
    const ref = parseRef(paging.input.id);
    const source = await resolveSource(context, ref);
    const entry = source.status === "unavailable" ? null : source.entry;
    // A missing file is no error, since what rested on a file matters most once it is gone.
    if (!entry && ref.type !== "file") throw notFound(ref);

    const all = (await dependantsOf(context, entry ?? ref)).sort((a, b) => a.entry.id - b.entry.id);
    const shown = all.filter(({ entry }) => entry.id > (paging.after?.[0] ?? 0)).slice(0, paging.fetch);
    const lines = await linesOf(
      withoutDisclosing(context),
      shown.map(({ entry }) => entry),
    );
    const supports = new Set([
      source.ref,
      ...all.map(({ entry }) => entry.ref),
      ...(entry ? await withPredecessors(context, entry) : []).map(({ ref }) => ref),
    ]);
    const items = [];
    for (const [index, line] of lines.entries()) {
      const uses =
        line.kind === "task"
          ? usesOf(
              (await (await import("../work/document/history.ts")).headOf(context, await loadTask(context, line.id)))
                .work,
            )
          : [];
      const resting = uses
        .filter(({ binding }) => supports.has(binding.ref))
        .map(({ id, kind, binding }) => ({ id, kind, ref: binding.ref }));
      items.push({ ...line, via: shown[index]?.via ?? null, uses: resting });
    }
    const page = fitPage(paging, {
      items,
      positions: shown.map(({ entry }) => [entry.id]),
      total: all.length,
      command: "vouch impact",
    });
    disclosePosts(context, page.items);
    for (const { via, uses } of page.items) disclose(context, via, ...uses.map(({ ref }) => ref));
    return { source: { id: source.ref, status: source.status }, ...page };
  },
});

/**
 * Finds what rests on the source, nearest first, and only through what the caller can read. A message that names a
 * source does not depend on it.
 */
async function dependantsOf(context: Context, source: Entry | Ref): Promise<Dependant[]> {
  const found = new Map<number, Dependant>();
  const queue = [source];
  for (const support of queue) {
    const via = support !== source && "ref" in support ? support.ref : null;
    const rows = await visibleEntries(context)
      .selectAll()
      .where(await refersTo(context, support))
      .where((entry) => entry.and([entry("type", "!=", "msg"), entry("status", "in", ["current", "disputed"])]))
      .orderBy("id")
      .execute();
    const task =
      "ref" in support && support.type === "note" && support.task_id !== null
        ? [await entryOf(context, "task", support.task_id)]
        : [];
    for (const entry of [...rows.map(toEntry), ...task]) {
      const isSource = "ref" in source && (entry.id === source.id || entry.replaces_id === source.id);
      if (found.has(entry.id) || isSource) continue;
      found.set(entry.id, { entry, via });
      if (entry.type !== "task") queue.push(entry);
    }
  }
  return [...found.values()];
}
