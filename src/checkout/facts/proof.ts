import type { CodeLocation, Measurement } from "../../core/measurement.ts";
import type { ProofPlan } from "../../ledger/proof/status.ts";
import { type Repository, repositoryAt, requireRepository } from "../locate.ts";
import type { Workspace } from "../workspace.ts";

interface Judging {
  here?: boolean | undefined;
  /** Whether trouble in the caller's own checkout is an error, rather than a reason why checks are unavailable. */
  mustSucceed?: boolean;
}

/** Measures the checkout whose files count for this caller, if it is on this machine. */
export async function measureTask(
  workspace: Workspace,
  ref: string | undefined,
  { here, mustSucceed }: Judging,
): Promise<{ task: string; measured?: Measurement }> {
  const plan = await workspace.ledger.call("proof_plan", { task: ref });
  const { task, checks } = plan;
  const repository = plan.handed_off || checks.length === 0 ? null : whoseFiles(workspace, plan, here);
  if (!repository) return { task };

  const { look, measure, measureNothing } = await import("../measure.ts");
  try {
    return { task, measured: measure(await look(repository, workspace.env, plan.strict), checks) };
  } catch (error) {
    if (mustSucceed && repository.root === workspace.checkout?.root) throw error;
    return { task, measured: measureNothing(repository, checks, error) };
  }
}

function whoseFiles(
  { checkout, caller }: Workspace,
  { held, place, checks }: ProofPlan,
  here: boolean | undefined,
): Repository | null {
  if (here) return requireRepository(checkout);
  if (held && checkout?.repository) return checkout.repository;
  // Work that is nowhere, as after a rejection, would be taken up here.
  if (place === null) return (checks.some(({ last_source }) => last_source !== null) && checkout?.repository) || null;
  return place.machine === caller.machine ? repositoryAt(place.worktree) : null;
}

export interface HandoffMeasurement {
  task: string;
  measurement?: Measurement;
  /** Keeps the very content that was measured, and says where it is. */
  locateCode(): Promise<CodeLocation | undefined>;
}

/** A handoff is always judged on the caller's own checkout. */
export async function handoffFacts(
  { ledger, checkout, env }: Workspace,
  ref: string | undefined,
): Promise<HandoffMeasurement> {
  const { task, checks, strict, baseline } = await ledger.call("proof_plan", { task: ref });
  const repository = checkout?.repository;
  if (!repository) return { task, locateCode: async () => undefined };

  const [{ look, measure }, { keepHandoff }] = await Promise.all([
    import("../measure.ts"),
    import("../content/baseline.ts"),
  ]);
  const seen = await look(repository, env, strict);
  const measurement = measure(seen, checks);
  return {
    task,
    measurement,
    locateCode: async () => ({ ...measurement.place, ...(await keepHandoff(seen, baseline)) }),
  };
}
