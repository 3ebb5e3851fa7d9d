import { actorName } from "../../../core/caller.ts";
import { type Json, memberOf } from "../../../core/json/value.ts";
import { toPointer } from "../../../core/json/pointer.ts";
import { type Constraint, isLive, isPending, type Proposal, type Work } from "../document/document.ts";
import { doubtOf, evaluate, outcomeOf, type RuleResult } from "./rule-engine.ts";
import { type Evidence, standingOf } from "../document/cited-sources.ts";
import type { Finding } from "../../../core/work-findings.ts";
import type { Report } from "./findings.ts";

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
  const doubt = (why: string) =>
    ({ status: "unverified", message: `${field} is unverified: ${why}`, evidence: "undeclared" }) as const;
  if (!citation || !isLive(citation)) return doubt(`its citation ${constraint.citation} is retired`);
  if (memberOf(work.values, field) === undefined) return doubt("it has no value yet");
  return evaluate({ ...constraint, path: toPointer([field]), source: citation.source }, work.values, evidence, field);
}

export function checkRecord(work: Work, evidence: Evidence): RecordReport {
  const constraints = work.constraints.filter(isLive);
  const [checks, findings]: [ConstraintResult[], Finding[]] = [[], []];
  const doubt = (id: string, field: string, message: string, more?: Partial<Finding>) =>
    findings.push({ id, path: field, status: "unverified", message, ...more });

  for (const constraint of constraints) {
    const { id, field, op, citation, expected } = constraint;
    const { status, message, evidence: standing } = evaluateConstraint(constraint, work, evidence);
    const named = status === "matches" ? status : status === "discrepancy" ? "contradiction" : "unverified";
    checks.push({ id, field, op, citation, status: named, actual: memberOf(work.values, field), expected, message });
    if (status === "discrepancy") findings.push({ id, path: field, status, message });
    if (status === "unverified") doubt(id, field, message, standing === "undeclared" ? {} : { evidence: standing });
  }
  for (const { id, field, source } of work.citations.filter(isLive)) {
    const standing = standingOf(source, evidence);
    if (standing !== "current" && !constraints.some(({ citation }) => citation === id))
      doubt(id, field, `The citation of ${field} is in doubt: ${doubtOf(source.ref, standing)}`, {
        evidence: standing,
      });
  }
  for (const field of Object.keys(work.values))
    if (!constraints.some((constraint) => constraint.field === field)) doubt(field, field, `${field} has no check`);
  for (const proposal of work.proposals.filter(isPending)) {
    const fields = Object.keys(proposal.values).join(", ");
    const state = staleFieldsOf(proposal, work).length > 0 ? "is stale, and waits to be retired" : "is pending";
    doubt(proposal.id, fields, `The proposal of ${actorName(proposal.author)} for ${fields} ${state}`);
  }
  const statuses = [...findings.map(({ status }) => status), ...(checks.length > 0 ? (["matches"] as const) : [])];
  return {
    outcome: outcomeOf(statuses, "consistent"),
    checks,
    findings,
    notices: checks.length === 0 ? ["No checks are declared on the record, so nothing was checked."] : [],
  };
}
