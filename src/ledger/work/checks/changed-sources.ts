import { tryRef } from "../../../core/input/refs.ts";
import type { SourceStatus } from "../../../core/task/entry-kinds.ts";
import { unique } from "../../../util/text/text.ts";
import type { Context } from "../../context/context.ts";
import { resolveSource } from "../../sources/sources.ts";
import type { Task } from "../../tasks/tasks.ts";
import { type Binding, type Use, usesOf, type Work } from "../document/document.ts";
import { headOf } from "../document/history.ts";

/** A source that is no longer as a task's work cites it. */
export interface ChangedSource {
  id: string;
  status: Exclude<SourceStatus, "current"> | "changed";
  /** False if that was so at the handoff already. */
  since_handoff: boolean;
  /** The fields, and the paths in the deliverable, that rest on it. */
  values: string[];
}

function restingOn({ citations, rules }: Work, { id, kind }: Use): string[] {
  if (kind === "citation") return citations.filter((citation) => citation.id === id).map(({ field }) => field);
  return kind === "rule" ? rules.filter((rule) => rule.id === id).map(({ path }) => path || "/") : [];
}

/** A handoff's verdict stays as it was, so this tells its reader what has moved under it. Only a checkout can judge a file. */
export async function changedSources(context: Context, task: Task, handedOffAt: number): Promise<ChangedSource[]> {
  const { work } = await headOf(context, task);
  const uses = usesOf(work);
  const changed: ChangedSource[] = [];
  for (const id of unique(uses.map(({ binding }) => binding.ref))) {
    const ref = tryRef(id);
    if (!ref || ref.type === "file") continue;
    const statusOf = async (asOf?: number) => {
      const source = await resolveSource(context, ref, { asOf });
      return ({ version }: Binding) =>
        source.status === "current" && source.version !== version ? "changed" : source.status;
    };
    const now = await statusOf();
    const moved = uses.filter(({ binding }) => binding.ref === id && now(binding) !== "current");
    const status = moved[0] && now(moved[0].binding);
    if (!status || status === "current" || status === "unavailable") continue;
    const then = await statusOf(handedOffAt);
    changed.push({
      id,
      status,
      since_handoff: moved.some(({ binding }) => then(binding) !== now(binding)),
      values: unique(moved.flatMap((use) => restingOn(work, use))),
    });
  }
  return changed;
}
