// The registry of the kinds of requirement, through which tasks and contracts are planned and judged.

import type { BaseMeasurement } from "../../core/measurement/measurement.ts";
import { WORK_CHECK } from "../../core/task/task.ts";
import { type DemandedKind, traitsOf } from "../../core/verdict/kind-traits.ts";
import { type Verdict, verdictOf } from "../../core/verdict/verdict.ts";
import type { Lazy } from "../../util/lazy/lazy.ts";
import { requiredChecks, type Task } from "../tasks/tasks.ts";
import type { RequirementKind } from "./interface.ts";

/** The fields in which a task says what it requires. */
export type Demands = Pick<Task, "checks" | "regression" | "mutation" | "reviews" | "criteria" | "terms">;

interface Registration {
  /** Whether a task has any requirement of the kind. Only then is the kind's file loaded. */
  appliesTo(task: Demands): boolean;
  /** The kind's fields in the proof plan of a task that has no such requirement. */
  emptyPlan?: object;
  load: Lazy<{ kind: RequirementKind }>;
}

/** A task's requirements are listed in this order. */
export const REQUIREMENT_KINDS = {
  check: {
    appliesTo: (task) => task.checks === null || requiredChecks(task).length > 0,
    emptyPlan: { checks: [], paths: [] },
    load: () => import("./check.ts"),
  },
  work: {
    appliesTo: ({ checks }) => Boolean(checks?.includes(WORK_CHECK)),
    load: () => import("./work.ts"),
  },
  review: {
    appliesTo: ({ reviews }) => reviews.length > 0,
    emptyPlan: { reviews: [] },
    load: () => import("./review.ts"),
  },
  scope: {
    appliesTo: ({ terms }) => Boolean(terms?.scope),
    emptyPlan: { scope: null, changed_by_others: [] },
    load: () => import("./scope.ts"),
  },
  output: {
    appliesTo: ({ terms }) => Boolean(terms?.outputs.length),
    emptyPlan: { outputs: [] },
    load: () => import("./output.ts"),
  },
  criterion: {
    appliesTo: ({ criteria }) => criteria.length > 0,
    load: () => import("./criterion.ts"),
  },
} satisfies Record<DemandedKind, Registration>;

type Kinds = { [Name in DemandedKind]: Awaited<ReturnType<(typeof REQUIREMENT_KINDS)[Name]["load"]>>["kind"] };

/** The intersection of the types of a table's values. */
type AllOf<Table> = { [Name in keyof Table]: (value: Table[Name]) => void }[keyof Table] extends (
  value: infer All,
) => void
  ? All
  : never;

/** The fields that the kinds put in a proof plan. */
export type KindPlans = AllOf<{
  [Name in DemandedKind]: Kinds[Name] extends RequirementKind<infer Plan, infer _, infer _> ? Plan : never;
}>;

/** A checkout as it was measured at one moment, with the fields that the kinds add. */
export type Measurement = BaseMeasurement &
  AllOf<{
    [Name in DemandedKind]: Kinds[Name] extends RequirementKind<infer _, infer Measured, infer _> ? Measured : never;
  }>;

const NAMES = Object.keys(REQUIREMENT_KINDS) as DemandedKind[];

export const kindsOf = (task: Demands): DemandedKind[] =>
  NAMES.filter((name) => REQUIREMENT_KINDS[name].appliesTo(task));

/** The task's kinds that rest on its work. The ledger can judge those at any time, without a checkout. */
export const workKindsOf = (task: Demands): DemandedKind[] =>
  kindsOf(task).filter((kind) => traitsOf({ kind }).restsOn === "work");

export const loadKinds = (names: readonly DemandedKind[] = NAMES): Promise<RequirementKind[]> =>
  Promise.all(names.map(async (name) => (await REQUIREMENT_KINDS[name].load()).kind));

/** The verdict of a task that has no evidence and no approval yet. */
export function verdictBeforeProof(task: Demands): Verdict {
  return verdictOf(
    kindsOf(task).map((kind) => ({ state: traitsOf({ kind }).restsOn === "approval" ? "needs-review" : "missing" })),
  );
}
