import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { MUTATION_CHECK, REGRESSION_CHECK } from "../../core/task/task.ts";
import { type Caution, uniqueCautions } from "../../core/verdict/caution.ts";
import { hasValidPass, type Requirement, restsOnRuns, type Verdict } from "../../core/verdict/verdict.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import { cannotStart, requireRunnable } from "../../system/process/process.ts";
import { requireContractFolder } from "../facts/measure-task.ts";
import { loadProject } from "../project/project.ts";
import { requireRepository } from "../repository/repository.ts";
import { inputsOf, scanCheckout } from "../snapshot/checkout-scan.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { CheckRun } from "./check-run.ts";
import { planJobs, type RunRequest } from "./jobs.ts";
import { RunSession } from "./run-session.ts";

export interface RunReport {
  /** Is null if the caller holds no task. Then nothing was recorded, unless they are bound by a contract. */
  task: string | null;
  /** Whether all that was asked for has passed, on the content as it is now. */
  passed: boolean;
  runs: CheckRun[];
  verdict: Verdict | null;
  requirements: Requirement[];
  cautions: Caution[];
  next: string | null;
  notices: Notice[];
}

export async function runChecks(workspace: Workspace, request: RunRequest): Promise<RunReport> {
  const repository = requireRepository(workspace.checkout);
  const project = loadProject(repository.root);
  const plan = await planOrNone(workspace, request);
  if (plan) requireContractFolder(workspace, plan);
  const jobs = planJobs(workspace, repository.root, project, plan, request);
  const isNamed = Boolean(request.checks?.length || request.command);
  const regresses = request.against_start || (!isNamed && plan?.checks.some(({ name }) => name === REGRESSION_CHECK));
  const requiresMutation = plan?.checks.some(({ name }) => name === MUTATION_CHECK) ?? false;
  const mutates = request.mutate || (requiresMutation && !isNamed && !request.against_start);
  const testJobs = jobs.filter(({ runsTests }) => runsTests || isNamed);
  if ((regresses || mutates) && testJobs.length === 0) {
    throw new VouchError(
      "invalid_input",
      `${plan?.task} has no check that runs tests.`,
      `Name the check to use: vouch run CHECK ${regresses ? "--against-start" : "--mutate"}`,
    );
  }
  const ordinary = request.against_start ? [] : jobs;
  const adviceToInstall = async () => (await import("./uninstalled.ts")).adviceToInstall(repository, workspace.env);
  try {
    for (const { command, check } of request.against_start ? testJobs : jobs) requireRunnable(command, check.name);
  } catch (error) {
    const advice = cannotStart(error) && error.code === "program_not_found" && (await adviceToInstall());
    throw advice ? new VouchError(error.code, error.message, advice) : error;
  }
  const first = await scanCheckout(repository, workspace.env, true, project);
  for (const { check } of jobs) inputsOf(first, check);

  const session = new RunSession(workspace, plan, first);
  // Any call to the ledger renews the claim, and this one is the cheapest.
  const heartbeat =
    plan &&
    setInterval(() => workspace.ledger.call("proof_plan", { task: plan.task }).catch(() => {}), plan.renew_every_ms);
  try {
    const mayReuse = !request.force && !isNamed && !request.against_start;
    const rewriters = ordinary.filter(({ check }) => check.rewrites);
    for (const job of rewriters) await session.run(job, mayReuse);
    for (const job of rewriters) await session.repeatIfChanged(job);
    for (const job of ordinary.filter(({ check }) => !check.rewrites)) await session.run(job, mayReuse);
    // Tests that fail now prove nothing by failing on the starting content too.
    const arePassing = testJobs.every(({ check }) => (session.runs.get(check.name)?.outcome ?? "passed") === "passed");
    if (plan && regresses && arePassing) await session.runAgainstStart(plan, testJobs, mayReuse);
    if (plan && mutates && arePassing)
      await session.mutate(
        plan,
        { jobs: testJobs, budget: request.budget, isRequired: requiresMutation },
        mayReuse && !request.mutate,
      );
  } finally {
    if (heartbeat) clearInterval(heartbeat);
  }
  const advice = [...session.runs.values()].some(({ outcome }) => outcome === "failed") && (await adviceToInstall());
  if (advice) session.notices.push({ code: "NOT_INSTALLED", message: advice });
  return report(workspace, session, isNamed || request.against_start === true);
}

async function planOrNone(
  workspace: Workspace,
  { task, against_start, mutate }: RunRequest,
): Promise<ProofPlan | null> {
  const { ledger } = workspace;
  try {
    return await ledger.call("proof_plan", { task, to_run: true });
  } catch (error) {
    if (!(error instanceof VouchError && error.code === "no_task")) throw error;
    const implied = await (await import("../own-change/open-work.ts")).bindBeforeCheck(workspace);
    if (implied !== null) return ledger.call("proof_plan", { task: implied, to_run: true });
    if (against_start) throw error;
    if (mutate) throw new VouchError("no_task", error.message, "Without a task, use: vouch check --mutate");
    return null;
  }
}

/** `isSelection` says that the caller named particular checks, so the task's others do not affect `passed`. */
async function report({ signal }: Workspace, session: RunSession, isSelection: boolean): Promise<RunReport> {
  const status = await session.status();
  const runs = [...session.runs.values()];
  const requirements = status?.requirements ?? [];
  const counted = requirements.filter(restsOnRuns).filter(({ name }) => !isSelection || session.runs.has(name));
  const passed = !signal?.aborted && runs.every(({ outcome }) => outcome === "passed") && counted.every(hasValidPass);

  const { notices } = session;
  if (!status)
    notices.push({ code: "NOT_RECORDED", message: "You hold no task, so this run is not proof of anything." });
  for (const { check } of status ? runs.filter((run) => run.check !== MUTATION_CHECK) : []) {
    const requirement = requirements.find(({ name }) => name === check);
    const unrequired = `${status?.task ?? "The contract"} does not require "${check}", so it has no part in the verdict.`;
    notices.push(...(requirement?.notices ?? [{ code: "NOT_REQUIRED", message: unrequired }]));
  }
  return {
    task: status?.task ?? null,
    passed,
    runs,
    verdict: status?.verdict ?? null,
    requirements,
    cautions: uniqueCautions([...(status?.cautions ?? []), ...(session.runs.get(MUTATION_CHECK)?.cautions ?? [])]),
    next: status ? status.next : "vouch ready",
    notices,
  };
}
