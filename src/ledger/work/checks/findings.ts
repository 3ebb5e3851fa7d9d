import { LIMITS } from "../../../core/input/limits.ts";
import type { Feedback, Finding } from "../../../core/work/work-summary.ts";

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
