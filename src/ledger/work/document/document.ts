// A task's work as it is stored: one JSON document, with its revisions and the sources that it cites.

import type { ActorKey } from "../../../core/operation/caller.ts";
import type { QuotationHash } from "../../../core/work/quotation.ts";
import type { Json, Scalar } from "../../../util/json/json.ts";

/** A source, at the version that its contributor read. */
export interface Binding {
  ref: string;
  version: string;
}

/** A quotation stores its position and hashes but not its text, so citing a source reveals it to nobody. */
export interface Quotation extends Binding, QuotationHash {
  start: number;
  /** The text is kept only for a repository file, which the ledger cannot open for a reviewer. */
  text?: string;
  /** The hashes of its words without their layout, by which it is found after the source has been reformatted. */
  words?: QuotationHash;
  /** Set where it was quoted from the rendered page, so that it is shown without the source's markup. */
  isRendered?: true;
}

export interface Contribution {
  id: string;
  author: ActorKey;
  revision: number;
}

export interface RecordItem extends Contribution {
  retired?: { by: ActorKey; reason: string; revision: number };
}

export interface Citation extends RecordItem {
  field: string;
  source: Quotation;
}

export const SCALAR_OPERATORS = ["eq", "lte", "gte", "oneOf"] as const;

export const OPERATORS = ["required", "eq", "oneOf", "lte", "gte", "unique", "setEquals", "includesSource"] as const;

export type Operator = (typeof OPERATORS)[number];

/** A declared check on a field of the record. */
export interface Constraint extends RecordItem {
  field: string;
  op: (typeof SCALAR_OPERATORS)[number];
  expected: Json;
  citation: string;
  /** How `expected` follows from a quotation that does not state it. */
  because?: string | undefined;
}

export interface Proposal extends RecordItem {
  values: Record<string, Scalar>;
  accepted?: { by: ActorKey; revision: number };
}

/** Names for the parts of a source, each by its JSON Pointer. */
export type Picks = Record<string, string>;

export interface Rule extends Contribution {
  path: string;
  op: Operator;
  expected?: Json | undefined;
  requirement?: string | undefined;
  when?: { path: string; equals: Json } | undefined;
  /** With `scope`, this names the context that the rule was declared in. In any other the rule needs renewing. */
  scopePath?: string | undefined;
  scope?: Json | undefined;
  source?: Quotation | undefined;
  selection?: (Binding & { pick: Picks }) | undefined;
  /** Set once the rule's row is gone, or cannot be told from the other rows. */
  orphaned?: true;
  /** The rule's row, kept where its whole array was removed, so that it can be found if the array comes back. */
  lastRow?: { path: string; row: Json } | undefined;
}

/** A list of which the deliverable shows only the current context's entries. */
export interface Projection {
  path: string;
  scopePath: string;
  followScope: boolean;
  batches: { scope: Json; entries: Json[] }[];
}

export interface Plan {
  requirements: { ref: string; path: string; key: string; bundles: string };
  context?: { source: string; target: string } | undefined;
  targets: { path: string; key: string; citations: string; document: string; quote: string };
  sources: { ref: string; document?: string | undefined; text: string }[];
  bindings: { fact: string; ref: string; path: string }[];
}

export interface BoundPlan extends Contribution {
  plan: Plan;
  sources: Binding[];
  orphaned?: true;
}

/** Someone changed or removed what another had declared. */
export interface Overruling extends Contribution {
  by: ActorKey;
}

export interface Work {
  values: Record<string, Scalar>;
  /** The revision that last changed each field, so that a proposal stays stale even after a change is undone. */
  fieldRevisions: Record<string, number>;
  citations: Citation[];
  constraints: Constraint[];
  proposals: Proposal[];
  /** The deliverable. */
  artifact?: Json | undefined;
  rules: Rule[];
  projections: Projection[];
  plan?: BoundPlan | undefined;
  overruled: Overruling[];
}

export const NO_WORK: Work = {
  values: {},
  fieldRevisions: {},
  citations: [],
  constraints: [],
  proposals: [],
  rules: [],
  projections: [],
  overruled: [],
};

export const isLive = ({ retired }: RecordItem): boolean => retired === undefined;

export const isPending = (proposal: Proposal): boolean => isLive(proposal) && proposal.accepted === undefined;

export interface Use {
  id: string;
  kind: "citation" | "rule" | "plan";
  binding: Binding;
}

/** Every place where the work rests on a source. */
export function usesOf({ citations, rules, plan }: Work): Use[] {
  return [
    ...citations.filter(isLive).map(({ id, source }): Use => ({ id, kind: "citation", binding: source })),
    ...rules.flatMap(({ id, source, selection }) =>
      [source ?? selection ?? []].flat().map((binding): Use => ({ id, kind: "rule", binding })),
    ),
    ...(plan?.sources ?? []).map((binding): Use => ({ id: "plan", kind: "plan", binding })),
  ];
}

export const refsOf = (work: Work, ...kinds: Use["kind"][]): string[] =>
  usesOf(work)
    .filter(({ kind }) => kinds.length === 0 || kinds.includes(kind))
    .map(({ binding }) => binding.ref);
