import { LIMITS } from "../../core/input/limits.ts";
import type { JsonObject } from "../../util/json/json.ts";
import type { Standing } from "./evidence.ts";

/** Something outstanding in a task's work. */
export interface Finding {
  id: string;
  path: string;
  status: "discrepancy" | "unverified";
  message: string;
  /** Where a source is the cause: how it stands. */
  evidence?: Standing | undefined;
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

export interface Report {
  outcome: string;
  findings: Finding[];
  notices: string[];
}

/** Discrepancies come first, since the list may be cut. */
export function feedbackOf(checkedRevision: number, { outcome, findings, notices }: Report): Feedback {
  const ranked = findings.toSorted((a, b) => Number(a.status === "unverified") - Number(b.status === "unverified"));
  return {
    advisory: true,
    checkedRevision,
    outcome,
    findings: ranked.slice(0, LIMITS.findingsListed),
    findingsTotal: findings.length,
    notices,
  };
}
