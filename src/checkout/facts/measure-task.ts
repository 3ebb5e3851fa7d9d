import { VouchError } from "../../core/errors/errors.ts";
import type { InputOf } from "../../core/operation/operation.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import type { Measurement } from "../../ledger/requirements/index.ts";
import { someOf } from "../../util/text/text.ts";
import { type Repository, repositoryAt, requireRepository } from "../repository/repository.ts";
import { kindsToMeasure } from "../requirements/index.ts";
import { measurePaths } from "../snapshot/path-states.ts";
import type { Workspace } from "../workspace/workspace.ts";

interface Judging {
  here?: boolean | undefined;
  /** Whether trouble in the caller's own checkout is an error, rather than a reason why checks are unavailable. */
  mustSucceed?: boolean;
  /** Whether the caller's contract may stand in for a task. */
  orContract?: boolean;
}

/** Measures the checkout whose files count for this caller, if it is on this machine. */
export async function measureTask(
  workspace: Workspace,
  ref: string | undefined,
  { here, mustSucceed, orContract }: Judging,
): Promise<{ task: string; measured?: Measurement | undefined }> {
  const plan = await workspace.ledger.call("proof_plan", { task: ref, task_only: !orContract });
  const { task } = plan;
  if ((plan.handed_off && !here) || kindsToMeasure(plan).length === 0) return { task };
  const repository = repositoryToMeasure(workspace, plan, here);
  if (!repository) return { task, measured: measurePathsOnly(workspace, plan) };

  const [{ scanCheckout }, { measure, failedMeasurement: measureNothing }] = await Promise.all([
    import("../snapshot/checkout-scan.ts"),
    import("./facts.ts"),
  ]);
  try {
    const measured = await measure(await scanCheckout(repository, workspace.env, plan.strict), plan);
    return { task, measured: plan.handed_off ? await unlessAbsent(workspace, repository, task, measured) : measured };
  } catch (error) {
    if (mustSucceed && repository.root === workspace.checkout?.root) throw error;
    return { task, measured: measureNothing({ repository, env: workspace.env }, plan, error) };
  }
}

/** A pass in a checkout that lacks a finished task's change says nothing about that task. */
async function unlessAbsent(
  { ledger, env }: Workspace,
  repository: Repository,
  task: string,
  measured: Measurement,
): Promise<Measurement> {
  const { presenceOf } = await import("../content/change-presence.ts");
  const [latest] = (await ledger.call("find_handoffs", { task })).items;
  const presence = latest && (await presenceOf(repository, latest.code, env));
  if (presence?.state !== "absent") return measured;
  const absence = {
    problem: `${task}'s change is not in this checkout.`,
    fix: `It lacks ${someOf(presence.missing)}.`,
  };
  return { ...measured, checks: measured.checks.map(({ name }) => ({ name, ...absence })) };
}

function repositoryToMeasure(
  { checkout, caller }: Workspace,
  { held, place, checks, is_contract }: ProofPlan,
  here: boolean | undefined,
): Repository | null {
  if (here) return requireRepository(checkout);
  if (held && !is_contract && checkout?.repository) return checkout.repository;
  // A rejected task has no worktree, so judge the caller's checkout if any check has run before.
  if (place === null) return (checks.some(({ last_source }) => last_source !== null) && checkout?.repository) || null;
  return place.machine === caller.machine ? repositoryAt(place.worktree) : null;
}

/** Measures a folder outside git. No run can count there, but a path can still be absent or present. */
export function measurePathsOnly(
  { checkout, caller }: Workspace,
  { paths, place }: ProofPlan,
): Measurement | undefined {
  if (paths.length === 0 || place?.machine !== caller.machine || place.worktree !== checkout?.root) return undefined;
  return { place, checks: [], paths: measurePaths(place.worktree, paths), not_covered: [] };
}

/** Refuses a run outside the contract's folder. Unlike a claim, a contract does not follow its holder. */
export function requireContractFolder({ checkout }: Workspace, { is_contract, place }: ProofPlan): void {
  if (!is_contract || place?.worktree === checkout?.root) return;
  const hint = "Go there, or bind a new one here with: vouch contract --cwd .";
  throw new VouchError("not_proof", `Your contract is about ${place?.worktree}.`, hint);
}

export async function approveTask(workspace: Workspace, input: InputOf<LedgerOperations["approve_work"]>) {
  const { measured } = await measureTask(workspace, input.task, {});
  return workspace.ledger.call("approve_work", input, { measured });
}
