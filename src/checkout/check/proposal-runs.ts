// Runs the base's checks on a proposal: in the working tree, or in a scratch copy of its commit.

import type { RunInputs } from "../../core/measurement/measurement.ts";
import { CAUTION_SOURCES } from "../../core/verdict/caution.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import type { RunResult } from "../../core/verdict/run-evidence.ts";
import { requireRunnable } from "../../system/process/process.ts";
import { inScratchFolder } from "../content/scratch.ts";
import type { MutationRequest, MutationResult } from "../mutation/mutation.ts";
import type { CheckJob } from "../project/check-job.ts";
import { installedVersion } from "../run-environment/installed-packages.ts";
import { type Execution, execute } from "../runner/execute.ts";
import { mutateCheckout } from "../runner/mutation-run.ts";
import { executeOnCopy } from "../runner/scratch-run.ts";
import { type CheckoutScan, inputsOf } from "../snapshot/checkout-scan.ts";
import type { CallControls } from "../workspace/workspace.ts";
import { atCommit } from "./commit-runs.ts";
import type { Proposal } from "./proposal.ts";

/** A place where the checks can run on some content. */
export interface RunPlace {
  /** What a run of the job would read. */
  inputsOf(job: CheckJob): RunInputs;
  /** The version of the installed packages that it would use, where that is known without a run. */
  installedVersion(job: CheckJob): Promise<string | undefined>;
  execute(job: CheckJob): Promise<Execution>;
  mutate(request: MutationRequest): Promise<MutationResult>;
}

/** The copy of a commit is removed when `use` returns. */
export function atHead<T>(
  controls: CallControls,
  proposal: Proposal,
  use: (place: RunPlace) => Promise<T>,
): Promise<T> {
  const { workingTree, revisions } = proposal;
  return workingTree
    ? use(inWorkingTree(controls, proposal, workingTree))
    : atCommit(controls, proposal, { commit: revisions.head }, use);
}

/** With `borrows`, the checkout's dependencies stand in for any that cannot be installed. */
export function runAtBase(
  controls: CallControls,
  proposal: Proposal,
  job: CheckJob,
  { borrows = false } = {},
): Promise<Execution> {
  return atCommit(controls, proposal, { commit: proposal.revisions.base, borrows }, (place) => place.execute(job));
}

function inWorkingTree(controls: CallControls, { change }: Proposal, scanned: CheckoutScan): RunPlace {
  return {
    inputsOf: ({ check }) => inputsOf(scanned, check).inputs,
    installedVersion: async ({ check }) => installedVersion(scanned.repository, check.name),
    // The working tree's files are stored only for as long as their copy is needed.
    mutate: (request) =>
      inScratchFolder(scanned.repository, async (folder) => {
        const original = { ...scanned, repository: { ...scanned.repository, folder } };
        return (await mutateCheckout(controls, change, original, request)).result;
      }),
    execute(job) {
      requireRunnable(job.command, job.check.name);
      // To judge the working tree must not change it, so a formatter gets a copy to work on.
      return job.check.rewrites ? executeOnCopy(controls, job, scanned) : execute(controls, job, scanned);
    },
  };
}

export interface StoredRun {
  id: string;
  result: RunResult;
  age_ms: number;
  /** How many runs on this content, up to this one, have ended alike. */
  in_a_row: number;
}

/** The ledger's latest run on this content, if it still counts. */
export async function storedRun(
  { change: { ledger } }: Proposal,
  place: RunPlace,
  job: CheckJob,
): Promise<StoredRun | undefined> {
  const { check } = job;
  const { declaration, source } = place.inputsOf(job);
  const run = ledger && (await ledger.call("latest_run_on", { check: check.name, declaration, source })).run;
  if (!run?.result) return undefined;
  if (check.maxAgeMs !== null && (run.age_ms > check.maxAgeMs || run.age_ms < 0)) return undefined;
  const [then, now] = [run.result.environment?.dependencies, await place.installedVersion(job)];
  if (then && now && then !== now) return undefined;
  // A task's run also has the cautions of that task's files, which need not be this change's.
  const cautions = run.result.cautions?.filter(({ kind }) => CAUTION_SOURCES[kind] === "run");
  return { ...run, result: { ...run.result, cautions } };
}

/** Whether it is a pass that was compared with the same base. */
export function provesProposal({ result }: StoredRun, { change }: Proposal): boolean {
  // A task's coverage is of what changed since its start, which may be less than this change.
  const isPartlyCovered = result.coverage?.minimum && result.coverage.since_start;
  return result.outcome === "passed" && result.base?.commit === change.base.commit && !isPartlyCovered;
}

/** The concerns that the files alone do not show. */
export function concernsOfRun({ concerns }: RunResult): Concern[] {
  return concerns.filter(({ kind, stopped, raised }) => {
    if (raised) return CAUTION_SOURCES[raised] === "run";
    return kind === "tests" || kind === "source" ? stopped !== undefined : kind !== "declaration";
  });
}
