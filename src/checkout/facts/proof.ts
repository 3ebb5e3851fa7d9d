import { VouchError } from "../../core/errors/errors.ts";
import type { InputOf } from "../../core/operation/operation.ts";
import type { CodeLocation, Measurement } from "../../core/verdict/measurement.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import type { ProofPlan } from "../../ledger/proof/plan.ts";
import { type Repository, repositoryAt, requireRepository } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { measurePaths } from "./paths.ts";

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
  const { task, checks, reviews, scope, outputs } = plan;
  if (plan.handed_off || (checks.length + reviews.length + outputs.length === 0 && scope === null)) return { task };
  const repository = whoseFiles(workspace, plan, here);
  if (!repository) return { task, measured: pathsAlone(workspace, plan) };

  const { scanCheckout: look, measure, measureNothing } = await import("./measure.ts");
  try {
    return { task, measured: await measure(await look(repository, workspace.env, plan.strict), plan) };
  } catch (error) {
    if (mustSucceed && repository.root === workspace.checkout?.root) throw error;
    return { task, measured: measureNothing({ repository, env: workspace.env }, plan, error) };
  }
}

function whoseFiles(
  { checkout, caller }: Workspace,
  { held, place, checks, is_contract }: ProofPlan,
  here: boolean | undefined,
): Repository | null {
  if (here) return requireRepository(checkout);
  if (held && !is_contract && checkout?.repository) return checkout.repository;
  // Work that is nowhere, as after a rejection, would be taken up here.
  if (place === null) return (checks.some(({ last_source }) => last_source !== null) && checkout?.repository) || null;
  return place.machine === caller.machine ? repositoryAt(place.worktree) : null;
}

/** Outside git no run can count, but a path is absent or present all the same. */
function pathsAlone({ checkout, caller }: Workspace, { paths, place }: ProofPlan): Measurement | undefined {
  if (paths.length === 0 || place?.machine !== caller.machine || place.worktree !== checkout?.root) return undefined;
  return { place, checks: [], paths: measurePaths(place.worktree, paths), not_covered: [] };
}

/** A claim follows its holder, but a contract stays with the folder that it names. */
export function requireItsPlace({ checkout }: Workspace, { is_contract, place }: ProofPlan): void {
  if (!is_contract || place?.worktree === checkout?.root) return;
  const hint = "Go there, or bind a new one here with: vouch contract --cwd .";
  throw new VouchError("not_proof", `Your contract is about ${place?.worktree}.`, hint);
}

interface HandoffMeasurement {
  task: string;
  measurement: Measurement | undefined;
  /** Keeps the very content that was measured, and says where it is. */
  locateCode(): Promise<CodeLocation | undefined>;
}

/** The write is rehearsed before content is kept, so that a refusal leaves nothing behind. */
export async function handOff(
  workspace: Workspace,
  input: InputOf<LedgerOperations["set_status"]>,
  { by_worker = false } = {},
) {
  const { ledger } = workspace;
  const { task, measurement, locateCode } = await handoffFacts(workspace, input.task);
  const handoff = { measurement, by_worker };
  await ledger.call("set_status", input, { measured: { handoff }, rehearse: true });
  return ledger.call(
    "set_status",
    { ...input, task },
    { measured: { handoff: { ...handoff, code: await locateCode() } } },
  );
}

/** A handoff is always judged on the caller's own checkout. */
async function handoffFacts(workspace: Workspace, ref: string | undefined): Promise<HandoffMeasurement> {
  const { ledger, checkout, env } = workspace;
  const plan = await ledger.call("proof_plan", { task: ref, task_only: true });
  const { task, strict, baseline } = plan;
  const repository = checkout?.repository;
  if (!repository) return { task, measurement: pathsAlone(workspace, plan), locateCode: async () => undefined };

  const [{ scanCheckout: look, measure }, { keepHandoff }] = await Promise.all([
    import("./measure.ts"),
    import("../content/baseline.ts"),
  ]);
  const seen = await look(repository, env, strict);
  const measurement = await measure(seen, plan);
  return {
    task,
    measurement,
    locateCode: async () => ({ ...measurement.place, ...(await keepHandoff(seen, baseline)) }),
  };
}
