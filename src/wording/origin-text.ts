import { FORMAT_NAMES } from "../core/import/import-formats.ts";
import type { Origin } from "../ledger/tasks/origin.ts";
import { joined } from "../util/text/text.ts";

/** Names where a task came from, as in "Beads bd-7 (in_progress)". */
export function originText({ source, old_id, old_status }: Pick<Origin, "source" | "old_id" | "old_status">): string {
  if (source === "plan") return joined(["a plan", old_id], ", as ");
  return joined([FORMAT_NAMES[source], old_id, old_status && `(${old_status})`], " ");
}
