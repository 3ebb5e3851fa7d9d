import type { Concern } from "../../core/verdict/concern.ts";
import type { RunResult } from "../../core/verdict/run-evidence.ts";
import type { InstallRecord } from "../../ecosystems/interface/run-support.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { runProcess } from "../../system/process/process.ts";
import { stopIfKilled } from "../../system/process/watchdog.ts";
import { type CoveredJob, openCoverage } from "../coverage/coverage.ts";
import type { CheckJob } from "../project/check-job.ts";
import { describeEnvironment } from "../run-environment/describe-environment.ts";
import { refreshModifiedTimes } from "../run-environment/modified-times.ts";
import { prepareRun } from "../run-environment/run-environment.ts";
import { supportFor } from "../run-environment/run-support.ts";
import { toolchainOf } from "../run-environment/toolchain.ts";
import type { RunLog } from "../run-log/run-log.ts";
import { narrowToInputs } from "../snapshot/check-inputs.ts";
import { type CheckoutScan, scanCheckout } from "../snapshot/checkout-scan.ts";
import { EditWatch } from "../snapshot/edit-watch.ts";
import { changesBetween } from "../snapshot/snapshot.ts";
import type { CallControls } from "../workspace/workspace.ts";
import { RunReader } from "./run-reader.ts";

export interface Execution {
  result: RunResult;
  log: RunLog;
  /** What the tests did. It is null for a check that is judged by its exit status. */
  tally: Tally | null;
  after: CheckoutScan;
  /** What in the environment may have bent the run. */
  environmentConcerns: Concern[];
  /** Where the package managers record what the run found installed. */
  installRecords?: InstallRecord[];
}

/**
 * Runs one job between two snapshots, and reads what its tests did. In a scratch copy, `original` is the job as the
 * user's checkout would run it.
 */
export async function execute(
  { signal, onProgress }: CallControls,
  job: CoveredJob,
  before: CheckoutScan,
  original?: CheckJob,
): Promise<Execution> {
  const { name: check, timeoutMs, rewrites } = job.check;
  const { root } = before.repository;
  const supported = await supportFor(job.command, before);
  refreshModifiedTimes(supported);
  const reader = await RunReader.open(job, root);
  const sink = () => reader.sink((line) => onProgress?.({ type: "output", check, line }));
  const was = narrowToInputs(before, job.check);
  const { watchLines, read: readCoverage } = await openCoverage(job, supported.place);
  const run = await prepareRun(supported, { readsTests: job.readsTests, isCopy: original !== undefined, watchLines });
  const edits = rewrites ? undefined : new EditWatch(root, was);
  let execution: Execution | undefined;
  const watchdog = stopIfKilled([run.folder]);
  try {
    onProgress?.({ type: "check_began", check, isSetup: job.isSetup });
    const [ended, tools] = await Promise.all([
      runProcess({ ...job.command, env: run.env }, { timeoutMs, signal, sink, onStart: watchdog.follow }),
      toolchainOf(supported, signal),
    ]);
    const [after, runners, edited] = await Promise.all([
      scanCheckout(before.repository, before.env, true, before.project),
      run.results().then((runs) => reader.readRunners(runs)),
      run.editedPackages(),
    ]);
    const is = narrowToInputs(after, job.check);
    const changes =
      was.version === is.version ? (edits?.undoneEdits() ?? null) : changesBetween(was.manifest, is.manifest);

    const { result, ...read } = await reader.conclude(ended, changes, runners);
    if (result.outcome === "passed") result.coverage = await readCoverage();
    if (read.tally) read.tally.isUnanswered = !runners?.spans.length;
    const versions = runners?.spans.flatMap(({ runner, version }) => (version ? `${runner} ${version}` : [])) ?? [];
    const { environment, concerns, installRecords } = describeEnvironment(supported, original ?? job, {
      folder: run.folder,
      reported: read.tally?.isFromRunner ? read.tally.counts()?.formats : undefined,
      toolchain: [...tools, ...versions],
      edited,
      rememberIn: original ? undefined : before.repository,
    });
    execution = { result: { ...result, environment }, ...read, after, environmentConcerns: concerns, installRecords };
    return execution;
  } finally {
    watchdog.callOff();
    edits?.close();
    run.remove();
    const isUnread = job.check.kind === "tests" && execution?.tally?.whyInconclusive();
    onProgress?.({ type: "check_ended", check, passed: execution?.result.outcome === "passed" && !isUnread });
  }
}
