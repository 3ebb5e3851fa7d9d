// What the operations of document review write and start.

import type { SideEffects } from "../../core/operation/side-effects.ts";

interface Sweep {
  notes?: string[] | undefined;
  criteria?: string[] | undefined;
  all_gates?: boolean | undefined;
  recursive?: boolean | undefined;
  force?: boolean | undefined;
  resume?: string | undefined;
  dry_run?: boolean | undefined;
}

/** Only a sweep that names its notes and gates, leaves out the folders below, and pays for nothing twice, can be what a task requires. */
export function sweepEffects({ notes = [], criteria = [], dry_run, ...scope }: Sweep): SideEffects {
  if (dry_run) return {};
  const isWider = scope.all_gates || scope.recursive || scope.force || scope.resume;
  const named = isWider ? [] : criteria.flatMap((gate) => notes.map((note) => `${gate}:${note}`));
  return { starts: "model", reviews: named.length > 0 ? named : undefined };
}

/** The validator is one of the project's declared commands and runs in a copy, so it adds nothing. A dry run starts none. */
export const editingEffects = ({ note, dry_run }: { note: string; dry_run?: boolean | undefined }): SideEffects =>
  dry_run ? {} : { writes: [note], starts: "model" };
