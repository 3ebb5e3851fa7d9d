import { actorName } from "../../../core/operation/caller.ts";
import type { BindingStatus } from "../../../core/work/work-summary.ts";
import { type Evidence, statusOfBinding } from "../document/cited-sources.ts";
import type { Contribution, Picks, Projection, Rule } from "../document/document.ts";
import { type QuotationView, viewQuotation } from "../document/quotations.ts";

// What was declared on a deliverable, as one reader may see it.

export interface Attribution {
  id: string;
  by: string;
  revision: number;
}

export const attributionOf = ({ id, author, revision }: Contribution): Attribution => ({
  id,
  by: actorName(author),
  revision,
});

export interface RuleView
  extends Attribution,
    Pick<Rule, "path" | "op" | "expected" | "requirement" | "when" | "scopePath" | "scope" | "orphaned"> {
  source?: QuotationView | undefined;
  selection?: { ref: string; pick: Picks; status: BindingStatus } | undefined;
}

export function viewRule(
  { id, author, revision, source, selection, lastRow, ...rule }: Rule,
  evidence: Evidence,
): RuleView {
  return {
    ...attributionOf({ id, author, revision }),
    ...rule,
    source: source && viewQuotation(source, evidence),
    selection: selection && { ref: selection.ref, pick: selection.pick, status: statusOfBinding(selection, evidence) },
  };
}

export interface ProjectionView extends Omit<Projection, "batches"> {
  /** How many contexts the projection has recorded entries for. */
  contexts: number;
}

export const viewProjection = ({ batches, ...projection }: Projection): ProjectionView => ({
  ...projection,
  contexts: batches.length,
});
