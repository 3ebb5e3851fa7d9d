import { actorName } from "../../../core/operation/caller.ts";
import type { BindingStatus } from "../../../core/work/work-summary.ts";
import type { Context } from "../../context/context.ts";
import { type Evidence, type QuotationView, statusOfBinding, viewQuotation } from "../document/cited-sources.ts";
import type { Contribution, Picks, Projection, Rule } from "../document/document.ts";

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
  context: Context,
): RuleView {
  return {
    ...attributionOf({ id, author, revision }),
    ...rule,
    source: source && viewQuotation(source, evidence, context),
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
