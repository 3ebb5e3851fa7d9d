// What a check of a task's work found. A handoff stores this, and `status` shows it.

import type { JsonObject } from "../util/json/json.ts";

/** The state of a cited source, compared with the version that was cited. */
export type BindingStatus = "current" | "disputed" | "superseded" | "changed" | "unavailable";

/** Something outstanding in a task's work. */
export interface Finding {
  id: string;
  path: string;
  status: "discrepancy" | "unverified";
  message: string;
  /** Where a source is the cause: how it stands. */
  evidence?: BindingStatus | undefined;
  /** A batch that would mend it. It is never applied for you. */
  edits?: JsonObject[] | undefined;
  /** The message tells what a source says, so it is for this reader alone. */
  fromSource?: true;
}

/** What a check found, in short. It blocks nothing, unless the task was filed with the check `work`. */
export interface Feedback {
  advisory: true;
  checkedRevision: number;
  outcome: string;
  findings: Finding[];
  findingsTotal: number;
  /** What a match does not show. They ask for nothing. */
  notices: string[];
}

/** A task's work as `status` and the handoff show it, which others may read: so it tells nothing of what a source says. */
export interface WorkSummary extends Feedback {
  sha256: string | null;
}
