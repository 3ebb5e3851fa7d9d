// Measures what a ledger call must know of the checkout, and makes the call with those facts.

import { VouchError } from "../../core/errors/errors.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import type { Measurement } from "../../ledger/requirements/index.ts";
import { someOf } from "../../util/text/text.ts";
import { kindsToMeasure } from "../requirements/index.ts";
import { machineName } from "../sessions/machine.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { measurePaths } from "../snapshot/path-states.ts";

/** Asks for the status of a task on a scan that has just been made. */
export async function statusOn(
  ledger: LedgerClient,
  task: string,
  scanned: CheckoutScan,
): Promise<Reply<TaskStatusView>> {
  const plan = await ledger.call("proof_plan", { task });
  return ledger.call("task_status", { task }, { measured: await measure(scanned, plan) });
}

const NEVER_COVERED = ["ignored files, caches and outputs", "installed tools"];

/** Asks each kind of requirement in the plan for its part, and joins the parts into one measurement. */
export async function measure(scanned: CheckoutScan, plan: ProofPlan): Promise<Measurement> {
  const parts: Partial<Measurement>[] = [];
  for (const { load } of kindsToMeasure(plan)) parts.push(await (await load()).measure(scanned, plan));
  return {
    place: { machine: machineName(scanned.env), worktree: scanned.repository.root },
    checks: [],
    paths: [],
    ...Object.assign({}, ...parts),
    not_covered: [
      ...NEVER_COVERED,
      ...parts.flatMap(({ not_covered = [] }) => not_covered),
      ...(scanned.skipped.length > 0 ? [someOf(scanned.skipped)] : []),
    ],
  };
}

/**
 * Stands in for a measurement that failed. It marks every check unavailable, so that a reader who did not ask for a
 * judgement, or cannot mend that checkout, still gets an answer.
 */
export function failedMeasurement(
  { repository: { root }, env }: Pick<CheckoutScan, "repository" | "env">,
  { checks, paths }: ProofPlan,
  error: unknown,
): Measurement {
  if (!(error instanceof VouchError)) throw error;
  return {
    place: { machine: machineName(env), worktree: root },
    checks: checks.map(({ name }) => ({ name, problem: error.message, fix: error.hint })),
    paths: measurePaths(root, paths),
    not_covered: [],
  };
}
