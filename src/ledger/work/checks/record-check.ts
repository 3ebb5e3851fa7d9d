import { actorName } from "../../../core/operation/caller.ts";
import type { Finding } from "../../../core/work/work-summary.ts";
import { type Json, memberOf } from "../../../util/json/json.ts";
import { toPointer } from "../../../util/json/pointer.ts";
import { type Evidence, statusOfBinding } from "../document/cited-sources.ts";
import { type Constraint, isLive, isPending, type Proposal, type Work } from "../document/document.ts";
import type { Report } from "./findings.ts";
import { evaluate, outcomeOf, type RuleResult, whyNotCurrent } from "./rule-engine.ts";

export interface ConstraintResult {
  id: string;
  field: string;
  op: Constraint["op"];
  citation: string;
  status: "matches" | "contradiction" | "unverified";
  actual: Json | undefined;
  expected: Json;
  message: string;
}

export interface RecordReport extends Report {
  outcome: "discrepancies" | "unverified" | "consistent";
  checks: ConstraintResult[];
}

/** The fields of a proposal that have been written since it was made. */
export function staleFieldsOf({ values, revision }: Proposal, { fieldRevisions }: Work): string[] {
  return Object.keys(values).filter((field) => (memberOf(fieldRevisions, field) ?? 0) > revision);
}

export const hasRecord = ({ values, constraints, proposals }: Work): boolean =>
  Object.keys(values).length > 0 || constraints.some(isLive) || proposals.some(isPending);

function evaluateConstraint(
  constraint: Constraint,
  work: Work,
  evidence: Evidence,
): Pick<RuleResult, "status" | "message" | "evidence"> {
  const { field } = constraint;
  const citation = work.citations.find(({ id }) => id === constraint.citation);
  const unverified = (why: string) =>
    ({ status: "unverified", message: `${field} is unverified: ${why}`, evidence: "undeclared" }) as const;
  if (!citation || !isLive(citation)) return unverified(`its citation ${constraint.citation} is retired`);
  if (memberOf(work.values, field) === undefined) return unverified("it has no value yet");
  return evaluate({ ...constraint, path: toPointer([field]), source: citation.source }, work.values, evidence, field);
}

export function checkRecord(work: Work, evidence: Evidence): RecordReport {
  const constraints = work.constraints.filter(isLive);
  const [checks, findings]: [ConstraintResult[], Finding[]] = [[], []];
  const unverified = (id: string, field: string, message: string, more?: Partial<Finding>) =>
    findings.push({ id, path: field, status: "unverified", message, ...more });

  for (const constraint of constraints) {
    const { id, field, op, citation, expected } = constraint;
    const { status, message, evidence: sourceStatus } = evaluateConstraint(constraint, work, evidence);
    const named = status === "matches" ? status : status === "discrepancy" ? "contradiction" : "unverified";
    checks.push({ id, field, op, citation, status: named, actual: memberOf(work.values, field), expected, message });
    if (status === "discrepancy") findings.push({ id, path: field, status, message });
    if (status === "unverified")
      unverified(id, field, message, sourceStatus === "undeclared" ? {} : { evidence: sourceStatus });
  }
  for (const { id, field, source } of work.citations.filter(isLive)) {
    const sourceStatus = statusOfBinding(source, evidence);
    if (sourceStatus !== "current" && !constraints.some(({ citation }) => citation === id))
      unverified(
        id,
        field,
        `The citation of ${field} is in doubt: ${whyNotCurrent(source.ref, sourceStatus, evidence)}`,
        {
          evidence: sourceStatus,
        },
      );
  }
  for (const field of Object.keys(work.values))
    if (!constraints.some((constraint) => constraint.field === field))
      unverified(field, field, `${field} has no check`);
  for (const proposal of work.proposals.filter(isPending)) {
    const fields = Object.keys(proposal.values).join(", ");
    const state = staleFieldsOf(proposal, work).length > 0 ? "is stale, and waits to be retired" : "is pending";
    unverified(proposal.id, fields, `The proposal of ${actorName(proposal.author)} for ${fields} ${state}`);
  }
  const statuses = [...findings.map(({ status }) => status), ...(checks.length > 0 ? (["matches"] as const) : [])];
  return {
    outcome: outcomeOf(statuses, "consistent"),
    checks,
    findings,
    notices: checks.length === 0 ? ["No checks are declared on the record, so nothing was checked."] : [],
  };
}
