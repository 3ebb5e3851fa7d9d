import type { Finding } from "../../../core/work/work-summary.ts";
import { briefJson, isEqual, type Json } from "../../../util/json/json.ts";
import { pointerLabel, valueAt } from "../../../util/json/pointer.ts";
import { someOf } from "../../../util/text/text.ts";
import type { Evidence } from "../document/cited-sources.ts";
import type { Projection, Work } from "../document/document.ts";
import { type Audit, auditDeliverable } from "./audit.ts";
import type { Report } from "./findings.ts";
import { evaluate, outcomeOf, type RuleResult } from "./rule-engine.ts";

/** Sums up the rules that ask for a source's selection. `complete` is null where none is active or carried. */
export interface Coverage {
  declared: number;
  active: number;
  matched: number;
  needsRenewal: number;
  complete: boolean | null;
}

export interface ArtifactReport extends Report {
  outcome: "discrepancies" | "unverified" | "matches-declared-checks";
  checks: RuleResult[];
  coverage: Coverage;
  audit: Audit | null;
}

export const hasDeliverable = ({ artifact, rules }: Work): boolean => artifact !== undefined || rules.length > 0;

export const batchIn = ({ batches }: Projection, scope: Json | undefined): Json[] | undefined =>
  batches.find((batch) => isEqual(batch.scope, scope))?.entries;

/** Every place in the deliverable that a check of it reads. */
export function pathsRead({ rules, projections, plan }: Work): string[] {
  return [
    ...rules.flatMap(({ path, when, scopePath }) => [path, when?.path ?? [], scopePath ?? []].flat()),
    ...projections.flatMap(({ path, scopePath }) => [path, scopePath]),
    ...(plan ? [plan.plan.targets.path, plan.plan.context?.target ?? []].flat() : []),
  ];
}

function checkProjection(projection: Projection, artifact: Json | undefined): Finding[] {
  const { path, scopePath } = projection;
  const about = { id: `projection:${path}`, path };
  const scope = valueAt(artifact, scopePath);
  const batch = batchIn(projection, scope);
  const context = `${pointerLabel(scopePath)} = ${briefJson(scope)}`;
  if (!batch)
    return [
      {
        ...about,
        status: "unverified",
        message: `${path} has no entries on record for ${context}. Supply them, or [] for none`,
      },
    ];
  if (isEqual(valueAt(artifact, path), batch)) return [];
  const edits = [{ op: "project", path, scopePath, reason: "Restore the recorded batch" }];
  return [
    { ...about, status: "discrepancy", message: `${path} differs from its recorded batch for ${context}`, edits },
  ];
}

function coverageOf(checks: readonly RuleResult[]): Coverage {
  const declared = checks.filter(({ op }) => op === "includesSource");
  const needsRenewal = declared.filter((check) => check.needsRenewal).length;
  const active = declared.filter(({ status }) => status !== "inactive").length - needsRenewal;
  const matched = declared.filter(({ status }) => status === "matches").length;
  return {
    declared: declared.length,
    active,
    matched,
    needsRenewal,
    complete: active + needsRenewal === 0 ? null : matched === active + needsRenewal,
  };
}

function noticesOf(checks: readonly RuleResult[], isAnyActive: boolean): string[] {
  const notice = (applies: (check: RuleResult) => boolean, text: string) => {
    const ids = checks.filter(applies).map(({ id }) => id);
    return ids.length === 0 ? [] : [`${someOf(ids)}: ${text}`];
  };
  const isList = ({ op, expected }: RuleResult) => op === "setEquals" || (op === "eq" && Array.isArray(expected));
  return [
    ...(isAnyActive ? [] : ["No active requirements were checked."]),
    ...notice(({ op, status }) => op === "required" && status === "matches", "checks presence only, not the value."),
    ...notice(({ status }) => status === "inactive", "inactive in this context, and so verifies nothing."),
    ...notice(
      (check) => isList(check) && check.status === "matches",
      "matches an authored list. Which entries belong in it needs interpretation.",
    ),
  ];
}

export function checkArtifact(work: Work, evidence: Evidence): ArtifactReport {
  const { artifact, plan } = work;
  const checks = work.rules.map((rule) => evaluate(rule, artifact, evidence));
  const audit = plan ? auditDeliverable(plan, artifact, evidence) : null;
  const findings = [
    ...checks.flatMap(({ id, path, status, message, evidence, edits }): Finding[] =>
      status === "matches" || status === "inactive"
        ? []
        : [
            {
              id,
              path,
              status,
              message,
              edits,
              evidence: evidence === "undeclared" || evidence === "current" ? undefined : evidence,
            },
          ],
    ),
    ...work.projections.flatMap((projection) => checkProjection(projection, artifact)),
    ...(audit?.findings ?? []),
  ];
  const isAnyActive = audit !== null || checks.some(({ status }) => status !== "inactive");
  const statuses = [...findings.map(({ status }) => status), ...(isAnyActive ? (["matches"] as const) : [])];
  return {
    outcome: outcomeOf(statuses, "matches-declared-checks"),
    checks,
    coverage: coverageOf(checks),
    audit,
    findings,
    notices: noticesOf(checks, isAnyActive),
  };
}
