import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import type { RunResult } from "../../core/verdict/run-evidence.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { fileCautions, runCautions } from "../cautions/cautions.ts";
import { type Change, contentBefore, openAlterations, weakenedTests } from "../change/change.ts";
import { declarationChange } from "../change/declared-checks.ts";
import { KnownTests } from "../change/known-tests.ts";
import { RunsByContent } from "../change/runs-by-content.ts";
import { changeOfTask, type TaskStart } from "../change/task-change.ts";
import { contentOnDisk, type FileTree } from "../content/content.ts";
import { type CoveredJob, takesCoverage, withCoverage } from "../coverage/coverage.ts";
import type { CheckJob } from "../project/check-job.ts";
import { reasonToReview } from "../project/recognise.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import type { CallControls } from "../workspace/workspace.ts";
import type { Execution } from "./execute.ts";
import { outstandingBeside } from "./jobs.ts";
import { adviceOnUnread } from "./unread-advice.ts";

/** Without `controls`, no further command may be run. */
export interface GuardContext {
  ledger: LedgerClient;
  controls: CallControls | null;
}

/** The job, set to take the coverage of the task's change. */
export async function coveringTask(
  job: CheckJob,
  plan: ProofPlan | null,
  ledger: LedgerClient,
  scanned: CheckoutScan,
): Promise<CoveredJob> {
  const change = plan && takesCoverage(job) && (await changeOfTask(plan, ledger, scanned));
  return change ? withCoverage(job, contentBefore(change), change.content) : job;
}

/** Adds to a passing run the concerns that a reviewer must settle. */
export async function addRunConcerns(
  job: CheckJob,
  execution: Execution,
  plan: ProofPlan | null,
  context: GuardContext,
): Promise<void> {
  const { result, tally, after } = execution;
  const passed = result.outcome === "passed";
  if (passed) result.concerns = await commandConcerns(job, execution);
  if (!plan) return;
  const knownTests = new KnownTests(after.repository, plan, job);
  if (passed) {
    const { concerns, ...facts } = await guardRun(job, execution, { ...context, original: after, plan, knownTests });
    Object.assign(result, facts);
    result.concerns.push(...outstandingConcerns(job, plan), ...concerns);
  }
  if (tally) knownTests.remember(tally);
  // A later task may start from this very content.
  if (tally && isWholeRun(execution))
    new RunsByContent(after.repository, job).save(contentOnDisk(after.repository.root, after.snapshot), tally);
}

/** Whether a run shows all the tests that its content has. */
export function isWholeRun({ result, tally, environmentConcerns }: Execution): boolean {
  const hasEnded = (result.outcome === "passed" || result.outcome === "failed") && environmentConcerns.length === 0;
  if (!hasEnded || !tally) return false;
  return tally.sum("passed") > 0 && !tally.whyInconclusive() && !tally.totals.some(({ isBroken }) => isBroken);
}

function outstandingConcerns(job: CheckJob, plan: ProofPlan): Concern[] {
  return outstandingBeside(job, plan).map((command) =>
    plainConcern(
      "command",
      fingerprint(["outstanding", job.check.name, command]),
      `\`${command}\` was run for it first, and has not passed`,
    ),
  );
}

/** Finds the concerns about a passing run's command, output and environment, which do not depend on the task. */
export async function commandConcerns({ check, command, shown }: CheckJob, execution: Execution): Promise<Concern[]> {
  const { tally, environmentConcerns } = execution;
  const concern = (kind: Concern["kind"], message: string) =>
    plainConcern(kind, fingerprint([kind, check.name, shown]), message);
  const chosen = check.argv === null && reasonToReview(command.argv, check.name);
  if (chosen) return [concern("command", `the holder chose \`${shown}\`, which ${chosen}`), ...environmentConcerns];
  // Only a check of kind "tests" needs readable results. Any other may go by its exit status.
  const unread = check.kind === "tests" && tally?.whyInconclusive();
  return [
    ...(unread ? [concern("unread-output", `exit status only: ${unread}. ${await adviceOnUnread(execution)}`)] : []),
    ...environmentConcerns,
  ];
}

interface TaskGuard extends GuardContext {
  /** The user's checkout, with its history and dependencies. */
  original: CheckoutScan;
  plan: TaskStart;
  knownTests: KnownTests;
  /** The task's change, where that is not what the checkout holds. */
  change?: Change | undefined;
}

/** Finds how the task's change has weakened the check of a passing run. */
export async function guardRun(
  job: CheckJob,
  { after, tally, result }: Execution,
  { ledger, controls, original, plan, knownTests, ...given }: TaskGuard,
): Promise<Pick<RunResult, "concerns" | "cautions" | "coverage" | "base" | "start_unknown">> {
  const change = given.change ?? (await changeOfTask(plan, ledger, after, original));
  if (!change) {
    const message = "what the task started from is not on this machine, so its tests cannot be compared";
    const concern = plainConcern("tests", fingerprint(["no baseline", after.snapshot.version]), message);
    return { concerns: job.runsTests ? [concern] : [] };
  }
  const runOn =
    controls &&
    (async (content: FileTree) => {
      const { executeOnCopy, tallyOf } = await import("./scratch-run.ts");
      return tallyOf(executeOnCopy(controls, job, original, content));
    });
  const run = tally && !tally.whyInconclusive() ? { tally, knownTests, runOn } : undefined;
  const open = await openAlterations(change);
  const declared = await declarationChange(change, job.check.name, open);
  const weakened = await weakenedTests(change, job, open, run);
  const { base } = change;
  const shown = await runCautions(change, job, result);
  const looks = [await fileCautions(change, plan.wants_source ?? false), shown];
  return {
    concerns: [declared, weakened, ...looks].flatMap(({ concerns }) => concerns),
    cautions: looks.flatMap(({ cautions }) => cautions),
    coverage: shown.coverage,
    ...(base && { base: { commit: base.commit, declares_check: declared.isMergedIn, overridden: base.overridden } }),
    ...(weakened.isEarlierRunUnknown && { start_unknown: true }),
  };
}
