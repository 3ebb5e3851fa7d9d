import type { TaskStory } from "../ledger/read/read-task.ts";
import type { ChangedSource } from "../ledger/work/checks/changed-sources.ts";
import { someOf } from "../util/text/text.ts";

const CHANGES: Record<ChangedSource["status"], string> = {
  changed: "edited",
  deleted: "deleted",
  disputed: "disputed",
  superseded: "replaced",
  retired: "retired",
};

export function changedSourceText({ id, status, since_handoff, values }: ChangedSource): string {
  const what = since_handoff
    ? `has been ${CHANGES[status]} since the handoff`
    : `had been ${CHANGES[status]} before the handoff`;
  return `${id} ${what}.${values.length > 0 ? ` Resting on it: ${someOf(values, values.length, 10)}.` : ""}`;
}

/** The failures of others that hold a task up. */
export function waitingTexts({ status, handoff, failed_prerequisites }: TaskStory): string[] {
  return [
    ...failed_prerequisites.map(
      ({ id, status }) => `It comes after ${id}, which ${status === "failed" ? "has failed" : "was cancelled"}.`,
    ),
    ...(status === "done" ? (handoff?.waits_on_failures ?? []) : []).map(
      ({ reason, run }) => `Its last recheck (${run}) met a failure that is not its own: ${reason}.`,
    ),
  ];
}
