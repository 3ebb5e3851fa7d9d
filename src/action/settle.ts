// Puts approvals into a report: those of the reviews, and those of a team's ledger.

import type { Output } from "../app/operations.ts";
import type { Notice } from "../core/errors/notices.ts";
import type { Concern } from "../core/verdict/concern.ts";
import { withApprovals } from "../core/verdict/requirement-states.ts";
import { verdictOf } from "../core/verdict/verdict.ts";
import type { Approval, Plan } from "./plan.ts";

export type Report = Output<"check_change">;

const HOW_TO_SETTLE =
  "An approving review of these lines settles the concerns, from someone with write access who did not write the change.";

export const withNotice = (report: Report, notice: Notice): Report => ({
  ...report,
  notices: [...report.notices, notice],
});

export const openConcerns = ({ concerns }: Pick<Report, "concerns">): Concern[] =>
  concerns.filter(({ approved_by }) => approved_by === null);

/**
 * A reviewed commit is only read, so this alone settles what a run shows. The tree is not enough: on a newer base, the
 * same tree undoes all that the base has gained.
 */
const isOfSameChange = ({ isOfSameTree, base }: Approval, report: Report) => isOfSameTree && base === report.base;

/** `concerns` are the report's own, with their approvals. */
export function withConcerns(report: Report, concerns: Concern[]): Report {
  const settled = (own: Concern) => concerns.find(({ id }) => id === own.id) ?? own;
  const requirements = report.requirements.map((check) => withApprovals(check, check.concerns.map(settled)));
  return { ...report, verdict: verdictOf(requirements), requirements, concerns };
}

export function withReviews(report: Report, { approvals, remarks, headName, baseName }: Plan): Report {
  const settle = (concern: Concern): Concern => {
    const approval = approvals.find((one) => isOfSameChange(one, report) || one.concerns.includes(concern.id));
    return { ...concern, approved_by: approval?.by ?? concern.approved_by };
  };
  const concerns = report.concerns.map(settle);
  const outdated = approvals.map(({ by }) => `${by} approved an earlier commit, which does not cover what is open.`);
  const advice = openConcerns({ concerns }).length > 0 ? [HOW_TO_SETTLE, ...remarks, ...outdated] : [];
  return {
    ...withConcerns(report, concerns),
    head_name: headName,
    base_name: baseName,
    next: null,
    notices: [...report.notices, ...advice.map((message): Notice => ({ code: "NEEDS_REVIEW", message }))],
  };
}
