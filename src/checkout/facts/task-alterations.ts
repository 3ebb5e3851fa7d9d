// Tells the ledger what a task has altered when its holder leaves it. Otherwise an alteration that no run has seen could
// be committed to the integration branch, and be the base of the next task.

import { VouchError } from "../../core/errors/errors.ts";
import type { FoundAlterations } from "../../core/measurement/change-facts.ts";
import { isSuppliedCheck } from "../../core/task/task.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import { weakenedTests } from "../change/change.ts";
import { declarationChange } from "../change/declared-checks.ts";
import { changeOfTask } from "../change/task-change.ts";
import { jobToGuard } from "../project/check-job.ts";
import { declarationOf } from "../project/declaration.ts";
import { checkNamed } from "../project/project.ts";
import { repositoryAt } from "../repository/repository.ts";
import { scanCheckout } from "../snapshot/checkout-scan.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Finds what the files in the task's worktree show. Returns null if that worktree is not on this machine. */
export async function alterationsOfTask(workspace: Workspace, plan: ProofPlan): Promise<FoundAlterations | null> {
  const { caller, checkout, env, ledger } = workspace;
  const { place } = plan;
  const repository = place ? place.machine === caller.machine && repositoryAt(place.worktree) : checkout?.repository;
  if (!repository) return null;
  const scanned = await scanCheckout(repository, env, false);
  const change = await changeOfTask(plan, ledger, scanned);
  if (!change) return null;
  const { items: open } = await ledger.call("open_alterations", {});
  const checks: FoundAlterations["checks"] = [];
  for (const { name } of plan.checks.filter(({ name }) => !isSuppliedCheck(name))) {
    const check = checkNamed(scanned.project, name);
    const job = jobToGuard(workspace, repository.root, check);
    const declared = await declarationChange(change, name, open);
    const { concerns } = await weakenedTests(change, job, open);
    const declaration = declared.isMergedIn ? null : declarationOf(scanned.project, check);
    checks.push({ check: name, concerns: [...declared.concerns, ...concerns], ...(declaration && { declaration }) });
  }
  return { base: change.base?.commit ?? null, checks };
}

/** A checkout that cannot be read must not keep anybody from leaving a task. */
export async function recordAlterations(workspace: Workspace, plan: ProofPlan): Promise<void> {
  try {
    const found = await alterationsOfTask(workspace, plan);
    if (found?.checks.some(({ concerns, declaration }) => concerns.length > 0 || declaration))
      await workspace.ledger.call("record_alterations", { task: plan.task }, { measured: found });
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
  }
}
