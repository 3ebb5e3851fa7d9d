// What a check of a task's work found. A handoff stores this, and `status` shows it.

import type { JsonObject } from "../../util/json/json.ts";

/** The state of a cited source, compared with the version that was cited. */
export type BindingStatus = "current" | "disputed" | "superseded" | "changed" | "unavailable";

/** Something outstanding in a task's work. */
export interface Finding {
  id: string;
  path: string;
  status: "discrepancy" | "unverified";
  message: string;
  /** The status of the source, where a source is the cause. */
  evidence?: BindingStatus | undefined;
  /** Edits that would mend it. Vouch suggests them and never applies them. */
  edits?: JsonObject[] | undefined;
  /** Set where the message quotes a source, and so must be shown only to this reader. */
  fromSource?: true;
}

/** What a check found, in short. It blocks nothing, unless the task was filed with the check `work`. */
export interface Feedback {
  advisory: true;
  checkedRevision: number;
  outcome: string;
  findings: Finding[];
  findingsTotal: number;
  /** Caveats on what a match shows. They need no action. */
  notices: string[];
}

/** A task's work as `status` and the handoff show it. Others may read those, so it quotes no source. */
export interface WorkSummary extends Feedback {
  sha256: string | null;
}
