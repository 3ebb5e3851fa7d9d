// Evaluates the rules on a task's record and deliverable.

import type { Evidence } from "../document/cited-sources.ts";
import { type BoundPlan, type Constraint, isLive, type Rule, type Work } from "../document/document.ts";
import { checkArtifact, hasDeliverable } from "./artifact-check.ts";
import type { Report } from "./findings.ts";
import { checkRecord, hasRecord } from "./record-check.ts";

export interface WholeReport extends Report {
  /** The checks, rules and plan that are in force, and the rules that their context has switched off. */
  active: (Constraint | Rule | BoundPlan)[];
  inactive: Rule[];
}

/** The record and the deliverable together, or whichever there is. The outcome is the worse of the two. */
export function checkWhole(work: Work, evidence: Evidence): WholeReport {
  const record = hasRecord(work) ? checkRecord(work, evidence) : undefined;
  const artifact = hasDeliverable(work) || !record ? checkArtifact(work, evidence) : undefined;
  const reports = [artifact ?? [], record ?? []].flat();
  const inactive = work.rules.filter((_, index) => artifact?.checks[index]?.status === "inactive");
  const outcomes: string[] = reports.map(({ outcome }) => outcome);
  return {
    outcome:
      ["discrepancies", "unverified"].find((outcome) => outcomes.includes(outcome)) ?? outcomes[0] ?? "unverified",
    findings: reports.flatMap(({ findings }) => findings),
    notices: reports.flatMap(({ notices }) => notices),
    active: [
      ...work.constraints.filter(isLive),
      ...work.rules.filter((rule) => !inactive.includes(rule)),
      ...(work.plan ? [work.plan] : []),
    ],
    inactive,
  };
}
