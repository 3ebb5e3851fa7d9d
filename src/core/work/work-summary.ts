// What a check of a task's work found. A handoff stores this, and `status` shows it.

import type { JsonObject } from "../../util/json/json.ts";
import { someOf } from "../../util/text/text.ts";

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

/** How a task's work differs from what was handed off. */
export interface Outdated {
  /** Whether a value has changed, or a citation or rule has been changed or removed. */
  edited: boolean;
  /** The sources that are no longer as they were cited. */
  sources: string[];
}

export const describeOutdated = ({ edited, sources }: Outdated): string =>
  edited
    ? "the work is no longer what was handed off"
    : `${someOf(sources)} ${sources.length === 1 ? "has changed since it was" : "have changed since they were"} cited`;

/** A task's work as `status` and the handoff show it. Others may read those, so it quotes no source. */
export interface WorkSummary extends Feedback {
  sha256: string | null;
}
