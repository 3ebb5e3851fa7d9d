// What the operations of document review write and start.

import type { SideEffects } from "../../core/operation/side-effects.ts";

interface Sweep {
  notes?: string[] | undefined;
  criteria?: string[] | undefined;
  all_gates?: boolean | undefined;
  force?: boolean | undefined;
  resume?: string | undefined;
  dry_run?: boolean | undefined;
}

/** Only a sweep that names its notes and gates, and pays for nothing twice, can be what a task requires. */
export function sweepEffects({ notes = [], criteria = [], all_gates, force, resume, dry_run }: Sweep): SideEffects {
  if (dry_run) return {};
  const named = all_gates || force || resume ? [] : criteria.flatMap((gate) => notes.map((note) => `${gate}:${note}`));
  return { starts: "model", reviews: named.length > 0 ? named : undefined };
}

export const editingEffects = ({ note, dry_run }: { note: string; dry_run?: boolean | undefined }): SideEffects =>
  dry_run ? {} : { writes: [note], starts: "model" };
