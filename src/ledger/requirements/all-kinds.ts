// Plans and judges all the requirements of a task or a contract, by asking each kind that it has.

import { withSharedCoverage } from "../../core/verdict/shared-coverage.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { Context } from "../context/context.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import { type KindPlans, kindsOf, loadKinds, REQUIREMENT_KINDS } from "./index.ts";
import type { Findings } from "./interface.ts";

export async function planRequirements(context: Context, target: ProofTarget): Promise<KindPlans> {
  const empty = Object.values(REQUIREMENT_KINDS).map((entry) => "emptyPlan" in entry && entry.emptyPlan);
  const kinds = await loadKinds(kindsOf(target));
  const plans = await Promise.all(kinds.map((kind) => kind.plan?.(context, target)));
  return Object.assign({}, ...empty, ...plans);
}

/** The requirements as they stand before any approval. */
export async function judgeRequirements(
  context: Context,
  target: ProofTarget,
  findings: Findings,
  names = kindsOf(target),
): Promise<Requirement[]> {
  const kinds = await loadKinds(names);
  const judged = kinds.map(async (kind) => kind.judge(target, findings, await kind.gather?.(context, target)));
  return withSharedCoverage((await Promise.all(judged)).flat());
}
