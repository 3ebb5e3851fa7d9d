// Runs the base's checks on a proposal: in the working tree, or in a scratch copy of its commit.

import type { RunInputs } from "../../core/measurement/measurement.ts";
import type { RunResult } from "../../core/verdict/run-evidence.ts";
import { requireRunnable } from "../../system/process/process.ts";
import { someOf } from "../../util/text/text.ts";
import { checkOutCommit } from "../content/commit-copy.ts";
import { inScratchFolder } from "../content/scratch.ts";
import { type Repository, repositoryAt } from "../repository/repository.ts";
import { installedVersion } from "../run-environment/installed-packages.ts";
import { type Execution, execute } from "../runner/execute.ts";
import type { CheckJob } from "../runner/jobs.ts";
import { executeInScratch, executeOnCopy } from "../runner/scratch-run.ts";
import { type CheckoutScan, inputsOf, scanCheckout } from "../snapshot/checkout-scan.ts";
import type { CallControls } from "../workspace/workspace.ts";
import type { Proposal } from "./proposal.ts";

/** A place where the checks can run on some content. */
export interface RunPlace {
  /** What a run of the job would read. */
  inputsOf(job: CheckJob): Promise<RunInputs>;
  execute(job: CheckJob): Promise<Execution>;
}

/** The copy of a commit is removed when `use` returns. */
export function atHead<T>(
  controls: CallControls,
  proposal: Proposal,
  use: (place: RunPlace) => Promise<T>,
): Promise<T> {
  const { workingTree, revisions } = proposal;
  return workingTree ? use(inWorkingTree(controls, workingTree)) : atCommit(controls, proposal, revisions.head, use);
}

export function runAtBase(controls: CallControls, proposal: Proposal, job: CheckJob): Promise<Execution> {
  return atCommit(controls, proposal, proposal.revisions.base, (place) => place.execute(job));
}

function inWorkingTree(controls: CallControls, scanned: CheckoutScan): RunPlace {
  return {
    inputsOf: async ({ check }) => inputsOf(scanned, check).inputs,
    execute(job) {
      requireRunnable(job.command, job.check.name);
      // To judge the working tree must not change it, so a formatter gets a copy to work on.
      return job.check.rewrites ? executeOnCopy(controls, job, scanned) : execute(controls, job, scanned);
    },
  };
}

function atCommit<T>(
  controls: CallControls,
  { change: { repository, env }, project, workingTree }: Proposal,
  commit: string,
  use: (place: RunPlace) => Promise<T>,
): Promise<T> {
  return inScratchFolder(repository, async (root) => {
    const call = { cwd: repository.root, env };
    const missing = await checkOutCommit(commit, root, call, { isSparse: workingTree?.isSparse ?? false });
    const copy = repositoryAt(root) as Repository;
    const scanned = await scanCheckout(copy, env, false, project);
    return use({
      inputsOf: async ({ check }) => inputsOf(scanned, check).inputs,
      async execute(job) {
        const original = { repository, env, project };
        const execution = await executeInScratch(controls, job, { original, copy, linksDependencies: true });
        return missing.length > 0 ? withoutSubmodules(execution, missing) : execution;
      },
    });
  });
}

/** A failure may be for lack of them, and so says nothing about the change. */
function withoutSubmodules(execution: Execution, missing: readonly string[]): Execution {
  if (execution.result.outcome !== "failed" && execution.result.outcome !== "empty") return execution;
  const reason = `it failed without the submodule ${someOf(missing)}, whose commit this clone lacks. Get it with: git submodule update --init && git submodule foreach git fetch`;
  return { ...execution, result: { ...execution.result, outcome: "unavailable", reason } };
}

export interface StoredPass {
  id: string;
  result: RunResult;
}

/** The ledger's latest run on this content, if that is a pass which still counts and was compared with the same base. */
export async function storedPass(
  { change: { ledger, repository, base } }: Proposal,
  { check }: CheckJob,
  { declaration, source }: RunInputs,
): Promise<StoredPass | undefined> {
  const run = ledger && (await ledger.call("latest_run_on", { check: check.name, declaration, source })).run;
  if (run?.result?.outcome !== "passed" || run.result.base?.commit !== base.commit) return undefined;
  if (check.maxAgeMs !== null && (run.age_ms > check.maxAgeMs || run.age_ms < 0)) return undefined;
  const [then, now] = [run.result.environment?.dependencies, installedVersion(repository, check.name)];
  return then && now && then !== now ? undefined : { id: run.id, result: run.result };
}

/** The concerns that the files alone do not show. */
export const concernsOfRun = ({ concerns }: RunResult) =>
  concerns.filter(({ kind, stopped }) => (kind === "tests" ? stopped !== undefined : kind !== "declaration"));
