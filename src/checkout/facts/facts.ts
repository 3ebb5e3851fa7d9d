// Measures what a ledger call must know of the checkout, and makes the call with those facts.

import { VouchError } from "../../core/errors/errors.ts";
import type { MeasuredCheck, Measurement, UnmeasuredCheck } from "../../core/measurement/measurement.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { ProofPlan } from "../../ledger/proof/plan.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import { someOf } from "../../util/text/text.ts";
import { checkNamed } from "../project/project.ts";
import { machineName } from "../sessions/machine.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.js";
import { inputsOf } from "../snapshot/checkout-scan.js";
import { loadManifest } from "../snapshot/manifests.ts";
import { measurePaths } from "../snapshot/path-states.ts";
import { changesBetween } from "../snapshot/snapshot.ts";

/** The status of a task on content that has just been looked at. */
export async function statusOn(ledger: LedgerClient, task: string, seen: CheckoutScan): Promise<Reply<TaskStatusView>> {
  const plan = await ledger.call("proof_plan", { task });
  return ledger.call("task_status", { task }, { measured: await measure(seen, plan) });
}

export async function measure(seen: CheckoutScan, plan: ProofPlan): Promise<Measurement> {
  const { checks, paths, scope, outputs } = plan;
  const hasTerms = scope !== null || outputs.length > 0;
  const narrowed = checks
    .filter(({ name }) => checkNamed(seen.project, name).inputs.length > 0)
    .map(({ name }) => name);
  return {
    place: { machine: machineName(seen.env), worktree: seen.repository.root },
    checks: checks.map(({ name, last_source }) => measureCheck(seen, name, last_source)),
    paths: measurePaths(seen.repository.root, paths),
    ...(hasTerms && (await (await import("../requirements/scope.ts")).measureTerms(seen, plan))),
    ...(plan.reviews.length > 0 && {
      reviews: await (await import("../../doc-review/task-reviews/task-reviews.ts")).measureReviews(seen, plan),
    }),
    not_covered: [
      "ignored files, caches and outputs",
      "installed tools and dependencies",
      "the environment",
      ...(narrowed.length > 0 ? [`files outside the inputs of ${someOf(narrowed)}`] : []),
      ...(seen.skipped.length > 0 ? [someOf(seen.skipped)] : []),
    ],
  };
}

function measureCheck(seen: CheckoutScan, name: string, since: string | null): MeasuredCheck | UnmeasuredCheck {
  const check = checkNamed(seen.project, name);
  try {
    const { declaration, inputs, source } = inputsOf(seen, check);
    const earlier = since !== null && since !== source.version && loadManifest(seen.repository, since);
    const changes = earlier ? { since, ...changesBetween(earlier, source.manifest) } : null;
    return { name, declaration, inputs, max_age_ms: check.maxAgeMs, changes };
  } catch (error) {
    return unmeasured(name, error);
  }
}

function unmeasured(name: string, error: unknown): UnmeasuredCheck {
  if (error instanceof VouchError) return { name, problem: error.message, fix: error.hint };
  throw error;
}

/** For a reader who did not ask for a judgement, or cannot mend the checkout: trouble makes its checks unavailable. */
export function measureNothing(
  { repository: { root }, env }: Pick<CheckoutScan, "repository" | "env">,
  { checks, paths }: ProofPlan,
  error: unknown,
): Measurement {
  if (!(error instanceof VouchError)) throw error;
  return {
    place: { machine: machineName(env), worktree: root },
    checks: checks.map(({ name }) => unmeasured(name, error)),
    paths: measurePaths(root, paths),
    not_covered: [],
  };
}
