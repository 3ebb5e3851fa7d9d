// Work: the task's record and deliverable, which are in the ledger, must keep the rules that were set on them.

import { WORK_CHECK } from "../../core/task/task.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { plural, someOf } from "../../util/text/text.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import type { WorkFindings } from "../work/checks/work-findings.ts";
import { approveStep, requirementNamed } from "./builders.ts";
import type { RequirementKind } from "./interface.ts";

export const kind: RequirementKind = {
  judge: (target, { work }) => (work ? [judgeWork(target, work)] : []),
};

function judgeWork(target: ProofTarget, { report, feedback, changedSources, concerns }: WorkFindings): Requirement {
  const requirement = requirementNamed("work", WORK_CHECK);
  const [first] = feedback.findings;
  const problem = first
    ? someOf([first.message], feedback.findingsTotal, 1)
    : (report.notices[0] ?? "").replace(/\.$/, "");
  const mend = { action: "mend", text: `vouch work ${target.ref}` } as const;
  if (report.outcome === "discrepancies") return requirement.is("failed", problem, mend);
  if (report.outcome === "unverified") {
    const sourceProblems = report.findings.flatMap(({ evidence }) => evidence ?? []);
    if (sourceProblems.some((status) => status !== "unavailable"))
      return { ...requirement.is("stale", problem, mend), changed: changedSources };
    return requirement.is(sourceProblems.length > 0 ? "unavailable" : "missing", problem, mend);
  }
  if (concerns[0]) return { ...requirement.is("needs-review", concerns[0].message, approveStep(target)), concerns };
  return requirement.is("passed", `${plural(report.active.length, "rule")} at revision ${feedback.checkedRevision}`);
}
