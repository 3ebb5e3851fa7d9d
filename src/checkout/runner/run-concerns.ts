import { VouchError } from "../../core/errors/errors.ts";
import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import { secretMask } from "../../system/environment/secrets.ts";
import { cannotStart } from "../../system/process/process.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { startingContent } from "../content/baseline.ts";
import { contentOnDisk, type FileTree } from "../content/content.ts";
import { forDisplay } from "../guard/compare/finding.ts";
import { findWeakenedTests } from "../guard/guard.ts";
import type { RunRecord } from "../guard/missing-tests.ts";
import { reasonToReview } from "../project/recognise.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import type { CallControls } from "../workspace/workspace.ts";
import type { Execution } from "./execute.ts";
import { type CheckJob, outstandingBeside } from "./jobs.ts";
import { KnownTests, type TaskStart } from "./known-tests.ts";
import { plainResult } from "./run-reader.ts";
import { RunsByContent } from "./runs-by-content.ts";
import { namesOnlyFiles } from "./sandbox.ts";
import { executeOnCopy } from "./scratch-run.ts";

/**
 * Adds to a passing run the concerns that a reviewer must settle. Without `controls`, no further command may be run.
 */
export async function addRunConcerns(
  job: CheckJob,
  execution: Execution,
  plan: ProofPlan | null,
  controls: CallControls | null,
): Promise<void> {
  const { result, tally, after } = execution;
  const passed = result.outcome === "passed";
  if (passed) result.concerns = commandConcerns(job, execution);
  if (!plan) return;
  const knownTests = new KnownTests(after.repository, plan, job);
  if (passed) {
    const weakened = await guardConcerns(job, execution, { controls, original: after, start: plan, knownTests });
    result.concerns.push(...outstandingConcerns(job, plan), ...weakened);
  }
  if (tally) knownTests.remember(tally);
  // A later task may start from this very content.
  const isWhole = (passed || result.outcome === "failed") && execution.environmentConcerns.length === 0;
  if (
    tally &&
    isWhole &&
    tally.sum("passed") > 0 &&
    !tally.whyInconclusive() &&
    !tally.totals.some(({ isBroken }) => isBroken)
  )
    new RunsByContent(after.repository, job).save(contentOnDisk(after.repository.root, after.snapshot), tally);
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
export function commandConcerns(
  { check, command, shown }: CheckJob,
  { tally, environmentConcerns }: Execution,
): Concern[] {
  const concern = (kind: Concern["kind"], message: string) =>
    plainConcern(kind, fingerprint([kind, check.name, shown]), message);
  const chosen = check.argv === null && reasonToReview(command.argv, check.name);
  if (chosen) return [concern("command", `the holder chose \`${shown}\`, which ${chosen}`), ...environmentConcerns];
  // Only a check of kind "tests" needs readable results. Any other may go by its exit status.
  const unread = check.kind === "tests" && tally?.whyInconclusive();
  const advice = tally?.hasStoppedEarly
    ? "Find what ended it, such as an exit in the code under test"
    : 'Declare a `report` file, or kind = "command"';
  return [
    ...(unread ? [concern("unread-output", `exit status only: ${unread}. ${advice}`)] : []),
    ...environmentConcerns,
  ];
}

export interface GuardContext {
  controls: CallControls | null;
  /** The user's checkout, with its history and dependencies. */
  original: CheckoutScan;
  start: TaskStart;
  knownTests: KnownTests;
}

/** The ways in which the tests of a passing run have been weakened since the task started. */
export async function guardConcerns(
  job: CheckJob,
  { after, tally, result }: Execution,
  context: GuardContext,
): Promise<Concern[]> {
  const { original, start, knownTests } = context;
  const before = await startingContent(original, start.baseline);
  if (!before) {
    const message = "what the task started from is not on this machine, so its tests cannot be compared";
    return job.runsTests ? [plainConcern("tests", fingerprint(["no baseline", after.snapshot.version]), message)] : [];
  }
  const runs = new RunsByContent(original.repository, job);
  const knownAtStart = tally ? runs.load(before) : undefined;
  let ranAtStart = knownAtStart;
  const testsAtStart = async () => {
    ranAtStart ??= runs.save(before, await runOnStart(job, before, context));
    return ranAtStart;
  };
  const record = async (tally: Tally): Promise<RunRecord> => ({
    tally,
    namesOnlyFiles: await namesOnlyFiles(tally, job.command.env),
    declaredIn: (content, path) => knownTests.declaredIn(content, path),
    ranAtStart: (names) =>
      knownTests.ranAtStart(names, async () => (await testsAtStart()).tests.map(({ name }) => name)),
    knownAtStart,
    requireOwnRun(why) {
      if (!context.controls) throw new VouchError("not_proof", why, "Run the check with: vouch run");
    },
    async runAtStart() {
      const ran = context.controls ? await testsAtStart() : undefined;
      if (!ran?.isKnown) result.start_unknown = true;
      return ran;
    },
  });
  const concerns = await findWeakenedTests({
    before,
    after: contentOnDisk(after.repository.root, after.snapshot),
    argv: job.command.argv,
    runsTests: job.runsTests,
    globs: job.check.guard,
    run: tally && !tally.whyInconclusive() ? await record(tally) : undefined,
  });
  const { mask } = secretMask(job.command.env);
  return concerns.map((concern) => forDisplay(concern, mask));
}

async function runOnStart(
  job: CheckJob,
  before: FileTree,
  { controls, original }: GuardContext,
): Promise<Tally | null> {
  if (!controls) {
    const message = "some tests from the start did not run, and only a run on the starting content can say why";
    throw new VouchError("not_proof", message, "Run the check with: vouch run");
  }
  const { result, tally } = await executeOnCopy(controls, job, original, before).catch((error: unknown) => {
    // A command that only the present content can run says nothing about the start.
    if (cannotStart(error)) return { result: plainResult("unavailable"), tally: null };
    throw error;
  });
  if (result.outcome !== "interrupted") return tally;
  throw new VouchError(
    "interrupted",
    "The run was interrupted while its tests were compared with the start's.",
    "Run it again.",
  );
}
