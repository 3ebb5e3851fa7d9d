import { optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { actorName } from "../../core/operation/caller.ts";
import { fullField, revisionNumber } from "../../core/work/work-fields.ts";
import type { BindingStatus, Feedback } from "../../core/work/work-summary.ts";
import type { Json, Scalar } from "../../util/json/json.ts";
import { checkWhole } from "./checks/checks.ts";
import { feedbackOf } from "./checks/findings.ts";
import { staleFieldsOf } from "./checks/record-check.ts";
import { statusOfBinding } from "./document/cited-sources.ts";
import { type CitedValue, shortened, viewValues } from "./document/cited-values.ts";
import { type Constraint, isLive, type Plan, type RecordItem, refsOf } from "./document/document.ts";
import { contentOf, historyOf, type RevisionView, rewound } from "./document/history.ts";
import { type JournalEntry, journalLength, journalOf } from "./document/journal.ts";
import { type QuotationView, viewQuotation } from "./document/quotations.ts";
import {
  type Attribution,
  attributionOf,
  type ProjectionView,
  type RuleView,
  viewProjection,
  viewRule,
} from "./work-context/rule-views.ts";
import { defineWorkRead } from "./work-context/work-context.ts";

export type { RuleView };

interface ItemView extends Attribution {
  retired: { by: string; reason: string; revision: number } | null;
}

/** A revision as this reader may see it now. */
export interface WorkView {
  revision: number;
  newest: number;
  values: Record<string, Scalar>;
  /** Each value beside its rules and quotations. */
  cited: CitedValue[];
  citations: (ItemView & { field: string } & Omit<QuotationView, "status"> & { status: BindingStatus | "retired" })[];
  checks: (ItemView & Pick<Constraint, "field" | "op" | "expected" | "citation" | "because">)[];
  proposals: (ItemView & { values: Record<string, Scalar>; status: "pending" | "stale" | "accepted" | "retired" })[];
  /** `value` is left out where it is too long for a reply. */
  artifact: { sha256: string; bytes: number; value?: Json | undefined } | null;
  rules: RuleView[];
  projections: ProjectionView[];
  plan: (Plan & Omit<Attribution, "id"> & { statuses: Record<string, BindingStatus> }) | null;
  journal: JournalEntry[];
  journalTotal: number;
  history: RevisionView[];
  /** Null for an earlier revision. */
  feedback: Feedback | null;
}

const RECENT = 20;

const viewItem = (item: RecordItem): ItemView => ({
  ...attributionOf(item),
  retired: item.retired ? { ...item.retired, by: actorName(item.retired.by) } : null,
});

export const workShow = defineWorkRead({
  summary: "Show a task's record, deliverable, rules and journal, and what is outstanding",
  fields: () => ({ revision: optional(revisionNumber(), "An earlier revision"), full: fullField() }),
  async handler(workContext, input): Promise<WorkView> {
    const { context } = workContext;
    const draft = await rewound(context, workContext, input.revision ?? workContext.revision);
    const { work, revision } = draft;
    const { plan } = work;
    const evidence = await workContext.gather([...refsOf(work), ...work.citations.map(({ source }) => source.ref)]);
    const { content, sha256 } = contentOf(work);
    const [bytes, limit] = [Buffer.byteLength(content ?? ""), input.full ? LIMITS.pageItems : RECENT];
    return {
      revision,
      newest: workContext.revision,
      values: work.values,
      cited: viewValues(work, evidence).map((cited) => (input.full ? cited : shortened(cited))),
      citations: work.citations.map((citation) => ({
        ...viewItem(citation),
        field: citation.field,
        ...viewQuotation(citation.source, evidence),
        ...(!isLive(citation) && { status: "retired" as const }),
      })),
      checks: work.constraints.map((check) => ({
        ...viewItem(check),
        field: check.field,
        op: check.op,
        expected: check.expected,
        citation: check.citation,
        because: check.because,
      })),
      proposals: work.proposals.map((proposal) => ({
        ...viewItem(proposal),
        values: proposal.values,
        status: proposal.retired
          ? "retired"
          : proposal.accepted
            ? "accepted"
            : staleFieldsOf(proposal, work).length > 0
              ? "stale"
              : "pending",
      })),
      artifact:
        sha256 === null
          ? null
          : { sha256, bytes, value: input.full || bytes <= LIMITS.replyBytes ? work.artifact : undefined },
      rules: work.rules.map((rule) => viewRule(rule, evidence)),
      projections: work.projections.map(viewProjection),
      plan: plan
        ? {
            ...plan.plan,
            by: actorName(plan.author),
            revision: plan.revision,
            statuses: Object.fromEntries(
              plan.sources.map((binding) => [binding.ref, statusOfBinding(binding, evidence)]),
            ),
          }
        : null,
      journal: await journalOf(context, draft, limit),
      journalTotal: await journalLength(context, draft),
      history: await historyOf(context, draft, limit),
      feedback:
        revision === workContext.revision && revision > 0 ? feedbackOf(revision, checkWhole(work, evidence)) : null,
    };
  },
});
