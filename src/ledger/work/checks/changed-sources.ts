import { parseRef } from "../../../core/input/refs.ts";
import type { SourceStatus } from "../../../core/task/entry-kinds.ts";
import { unique } from "../../../util/text/text.ts";
import type { Context } from "../../context/context.ts";
import { resolveSource } from "../../sources/sources.ts";
import type { Task } from "../../tasks/tasks.ts";
import { type Use, usesOf, type Work } from "../document/document.ts";
import { headOf } from "../document/history.ts";

/** A source that is no longer as a task's work cites it. */
export interface ChangedSource {
  id: string;
  status: Exclude<SourceStatus, "current"> | "changed" | "deleted";
  /** False if that was so at the handoff already. */
  since_handoff: boolean;
  /** The fields, and the paths in the deliverable, that rest on it. */
  values: string[];
}

function restingOn({ citations, rules }: Work, { id, kind }: Use): string[] {
  if (kind === "citation") return citations.filter((citation) => citation.id === id).map(({ field }) => field);
  return kind === "rule" ? rules.filter((rule) => rule.id === id).map(({ path }) => path || "/") : [];
}

/** Says what has become of each of these sources, as far as the caller may know, and what rests on it. */
export async function changedSources(
  context: Context,
  task: Task,
  refs: readonly string[],
  handedOffAt: number,
): Promise<ChangedSource[]> {
  const { work } = await headOf(context, task);
  const changed: ChangedSource[] = [];
  for (const id of refs) {
    const ref = parseRef(id);
    const uses = usesOf(work).filter(({ binding }) => binding.ref === id);
    const values = unique(uses.flatMap((use) => restingOn(work, use)));
    if (ref.type === "file") {
      const isGone = context.files?.some(([path, file]) => path === ref.path && file === null);
      changed.push({ id, status: isGone ? "deleted" : "changed", since_handoff: true, values });
      continue;
    }
    const statusOf = async (asOf?: number) => {
      const source = await resolveSource(context, ref, { asOf });
      const isEdited = source.status === "current" && uses.some(({ binding }) => binding.version !== source.version);
      return isEdited ? "changed" : source.status;
    };
    const status = await statusOf();
    if (status !== "current" && status !== "unavailable")
      changed.push({ id, status, since_handoff: (await statusOf(handedOffAt)) !== status, values });
  }
  return changed;
}
