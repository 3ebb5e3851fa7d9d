import { nearestPassage } from "../../../core/work/quotation.ts";
import type { Finding } from "../../../core/work/work-summary.ts";
import { briefJson, canonicalKey, isEqual, type Json } from "../../../util/json/json.ts";
import { pointerLabel, valueAt } from "../../../util/json/pointer.ts";
import { grouped } from "../../../util/text/text.ts";
import { type Evidence, statusOfBinding } from "../document/cited-sources.ts";
import type { Binding, BoundPlan, Plan } from "../document/document.ts";
import {
  type Fact,
  type Original,
  type ProsePlan,
  type Reading,
  type Required,
  readPlan,
} from "../document/prose-plan.ts";
import { outcomeOf, whyNotCurrent } from "./rule-engine.ts";

// Mechanical audits. They check that a text is quoted, and never whether the quotation proves anything.

export interface QuotationCheck {
  path: string;
  status: "authentic" | "invalid" | "unverified";
  /** The source that it names, where that is known. */
  ref: string | null;
}

export interface Support {
  key: Json;
  /** The entry that answers it. Null in prose, and where there is none. */
  path: string | null;
  status: "supported" | "unsupported" | "unverified";
  /** For each of its bundles, the facts that are not quoted. */
  missing: string[][];
}

export interface Audit {
  outcome: "discrepancies" | "unverified" | "matches-declared-evidence";
  quotations: QuotationCheck[];
  requirements: Support[];
  findings: Finding[];
}

/** Reads the plan from the sources that are unchanged since they were bound. Each other source is a finding. */
function open(
  plan: ProsePlan,
  bound: readonly Binding[],
  evidence: Evidence,
): { reading: Reading; findings: Finding[] } {
  const statuses = new Map(bound.map((binding) => [binding.ref, statusOfBinding(binding, evidence)]));
  const findings = [...statuses].flatMap(([ref, sourceStatus]): Finding[] =>
    sourceStatus === "current"
      ? []
      : [
          {
            id: "plan",
            path: "",
            status: "unverified",
            evidence: sourceStatus,
            message: `The audit is incomplete: ${whyNotCurrent(ref, sourceStatus, evidence)}`,
          },
        ],
  );
  return { reading: readPlan(plan, (ref) => (statuses.get(ref) === "current" ? evidence(ref) : undefined)), findings };
}

const discrepancy = (path: string, message: string): Finding => ({
  id: "plan",
  path,
  status: "discrepancy",
  message,
  fromSource: true,
});

/** `isQuoted` says whether a fact's whole selection is quoted. */
function supportOf(
  { key, bundles }: Required,
  path: string | null,
  facts: readonly Fact[],
  isQuoted: (fact: Fact & { selection: string }) => boolean,
): Support {
  const bindingsOf = grouped(facts, ({ fact }) => fact);
  const missing = bundles.map((bundle) =>
    bundle.filter(
      (name) =>
        !bindingsOf(name).some(({ selection, ...fact }) => selection !== undefined && isQuoted({ ...fact, selection })),
    ),
  );
  const couldBeQuoted = (name: string) => bindingsOf(name).some(({ selection }) => selection === undefined);
  const status = missing.some(({ length }) => length === 0)
    ? "supported"
    : missing.some((names) => names.every(couldBeQuoted))
      ? "unverified"
      : "unsupported";
  return { key, path, status, missing };
}

function conclude(quotations: QuotationCheck[], requirements: Support[], others: Finding[]): Audit {
  const lacks = requirements
    .filter(({ status }) => status === "unsupported")
    .map(({ key, path, missing }) =>
      discrepancy(
        path ?? "",
        `${briefJson(key)} lacks a quotation of ${missing.map((names) => names.join(" and ")).join("; or of ")}`,
      ),
    );
  const findings = [...others, ...lacks];
  return {
    outcome: outcomeOf([...findings.map(({ status }) => status), "matches"], "matches-declared-evidence"),
    quotations,
    requirements,
    findings,
  };
}

export function auditProse(
  plan: ProsePlan,
  bound: readonly Binding[],
  prose: readonly string[],
  evidence: Evidence,
): Audit {
  const { reading, findings } = open(plan, bound, evidence);
  const isQuoted = ({ selection }: { selection: string }) => prose.some((text) => text.includes(selection));
  return conclude(
    [],
    (reading.required ?? []).map((required) => supportOf(required, null, reading.facts, isQuoted)),
    findings,
  );
}

interface Cited extends QuotationCheck {
  quote: string;
  complaint?: string;
}

/** A false quotation of a readable source is reported even where other sources cannot be read. */
function checkCitation(citation: Json, path: string, plan: Plan, originals: readonly Original[]): Cited {
  const [document, quote] = [valueAt(citation, plan.targets.document), valueAt(citation, plan.targets.quote)];
  const invalid = (ref: string | null, complaint: string): Cited => ({
    path,
    status: "invalid",
    ref,
    quote: "",
    complaint,
  });
  if (typeof quote !== "string" || quote.trim() === "" || document === undefined)
    return invalid(null, "needs a document and a quotation");
  const named = originals.filter((original) => isEqual(original.document, document));
  const ref = named[0]?.ref;
  if (ref === undefined)
    return originals.length < plan.sources.length
      ? { path, status: "unverified", ref: null, quote }
      : invalid(null, `names ${briefJson(document)}, which is none of the plan's sources`);
  const texts = named.flatMap(({ texts }) => texts);
  if (texts.some((text) => text.includes(quote))) return { path, status: "authentic", ref, quote };
  const near = nearestPassage(texts.join("\n"), quote);
  const how = near?.differences.length ? `, only in ${near.differences.join(" and ")}` : "";
  return invalid(ref, `is not in ${ref}${near ? `. It differs from ${briefJson(near.passage)}${how}` : ""}`);
}

export function auditDeliverable(
  { plan, sources, orphaned }: Pick<BoundPlan, "plan" | "sources" | "orphaned">,
  deliverable: Json | undefined,
  evidence: Evidence,
): Audit {
  const { targets, context } = plan;
  if (orphaned)
    return conclude(
      [],
      [],
      [
        {
          id: "plan",
          path: targets.path,
          status: "unverified",
          message: "The row that the plan was bound to was removed or cannot be told apart",
        },
      ],
    );
  const { reading, findings } = open(plan, sources, evidence);
  const own = context && valueAt(deliverable, context.target);
  if (context && reading.required && !isEqual(own, reading.context))
    findings.push(
      discrepancy(
        context.target,
        `${pointerLabel(context.target)} is ${briefJson(own)}, and the plan's requirements are for ${briefJson(reading.context)}`,
      ),
    );
  const found = valueAt(deliverable, targets.path);
  if (!Array.isArray(found))
    findings.push(discrepancy(targets.path, `${pointerLabel(targets.path)} should be the array of entries to audit`));

  const entries = (Array.isArray(found) ? found : []).map((row, index) => {
    const path = `${targets.path}/${index}`;
    const citations = valueAt(row, targets.citations) ?? [];
    if (!Array.isArray(citations))
      findings.push(
        discrepancy(path + targets.citations, `${path}${targets.citations} should be an array of citations`),
      );
    const cited = (Array.isArray(citations) ? citations : []).map((citation, at) =>
      checkCitation(citation, `${path}${targets.citations}/${at}`, plan, reading.originals),
    );
    for (const { path, complaint } of cited)
      if (complaint) findings.push(discrepancy(path, `The citation ${path} ${complaint}`));
    return { path, key: valueAt(row, targets.key), cited };
  });

  const entriesFor = grouped(entries, ({ key }) => canonicalKey(key));
  const requirements = (reading.required ?? []).flatMap((required) => {
    const answers = entriesFor(canonicalKey(required.key));
    if (answers.length !== 1)
      findings.push(
        discrepancy(
          answers[1]?.path ?? targets.path,
          `${briefJson(required.key)} is required once, and has ${answers.length === 0 ? "no entry" : `${answers.length} entries`}`,
        ),
      );
    // Each entry stands on its own citations, and inherits none from another.
    return answers.map(({ path, cited }) =>
      supportOf(required, path, reading.facts, ({ ref, selection }) =>
        cited.some(
          (citation) => citation.status === "authentic" && citation.ref === ref && citation.quote.includes(selection),
        ),
      ),
    );
  });
  const known = new Set(reading.required?.map(({ key }) => canonicalKey(key)));
  for (const { path, key } of reading.required ? entries : [])
    if (!known.has(canonicalKey(key)))
      findings.push(discrepancy(path, `${path} has the key ${briefJson(key)}, which matches no requirement`));
  return conclude(
    entries.flatMap(({ cited }) => cited.map(({ path, status, ref }) => ({ path, status, ref }))),
    requirements,
    findings,
  );
}
