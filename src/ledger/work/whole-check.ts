import { checkArtifact, hasDeliverable } from "./artifact-check.ts";
import type { Work } from "./document.ts";
import type { Evidence } from "./evidence.ts";
import type { Report } from "./findings.ts";
import { checkRecord, hasRecord } from "./record-check.ts";

export interface WholeReport extends Report {
  /** The ids of the checks and rules that are in force. A plan's is "plan". */
  active: string[];
}

/** The record and the deliverable together, or whichever there is. The outcome is the worse of the two. */
export function checkWhole(work: Work, evidence: Evidence): WholeReport {
  const record = hasRecord(work) ? checkRecord(work, evidence) : undefined;
  const artifact = hasDeliverable(work) || !record ? checkArtifact(work, evidence) : undefined;
  const reports = [artifact ?? [], record ?? []].flat();
  const outcomes: string[] = reports.map(({ outcome }) => outcome);
  return {
    outcome:
      ["discrepancies", "unverified"].find((outcome) => outcomes.includes(outcome)) ?? outcomes[0] ?? "unverified",
    findings: reports.flatMap(({ findings }) => findings),
    notices: reports.flatMap(({ notices }) => notices),
    active: [
      ...reports.flatMap(({ checks }) => checks.flatMap(({ id, status }) => (status === "inactive" ? [] : id))),
      ...(work.plan ? ["plan"] : []),
    ],
  };
}
