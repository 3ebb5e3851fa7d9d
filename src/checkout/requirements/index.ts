// The registry of the kinds of requirement that have files measured. The ledger judges what they find.

import type { DemandedKind } from "../../core/verdict/kind-traits.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import type { Lazy } from "../../util/lazy/lazy.ts";
import type { Measure } from "./interface.ts";

interface Registration {
  /** Whether the plan asks anything of the kind. Only then is the kind's file loaded. */
  appliesTo(plan: ProofPlan): boolean;
  load: Lazy<{ measure: Measure }>;
}

export const MEASURED_KINDS: Partial<Record<DemandedKind, Registration>> = {
  check: { appliesTo: ({ checks }) => checks.length > 0, load: () => import("./check.ts") },
  review: { appliesTo: ({ reviews }) => reviews.length > 0, load: () => import("./review.ts") },
  scope: { appliesTo: ({ scope }) => scope !== null, load: () => import("./scope.ts") },
  output: { appliesTo: ({ outputs }) => outputs.length > 0, load: () => import("./output.ts") },
};

export const kindsToMeasure = (plan: ProofPlan): Registration[] =>
  Object.values(MEASURED_KINDS).filter(({ appliesTo }) => appliesTo(plan));
