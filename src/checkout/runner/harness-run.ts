import { createReadStream } from "node:fs";
import { VouchError } from "../../core/errors/errors.ts";
import type { Changes } from "../../core/input/measured-fields.ts";
import type { CommandOutput } from "../../harnesses/interface/hook-events.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import { someOf } from "../../util/text/text.ts";
import { openCoverage } from "../coverage/coverage.ts";
import type { CheckJob } from "../project/check-job.ts";
import { describeEnvironment } from "../run-environment/describe-environment.ts";
import { linksToOtherSource, supportFor } from "../run-environment/run-support.ts";
import { narrowToInputs } from "../snapshot/check-inputs.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { writtenSince } from "../snapshot/edit-watch.ts";
import { changesOf } from "../snapshot/snapshot.ts";
import type { Execution } from "./execute.ts";
import { addRunConcerns, coveringTask } from "./run-concerns.ts";
import { plainResult, RunReader } from "./run-reader.ts";

/** A command that the harness ran to its end. */
export interface HarnessRun {
  status: number;
  output: CommandOutput;
  began_at: number;
  duration_ms: number;
  changes: Changes | null;
}

/**
 * Judges a harness's run by the rules of `vouch run`. It starts no command, since hooks and servers run outside the
 * agent's sandbox.
 */
export async function judgeHarnessRun(
  job: CheckJob,
  finished: HarnessRun,
  after: CheckoutScan,
  plan: ProofPlan,
  ledger: LedgerClient,
): Promise<Execution> {
  const { status, output, began_at, duration_ms, changes } = finished;
  const reader = await RunReader.open(job, after.repository.root, began_at);
  const isWhole = await feed(reader, output);
  const stoppedBy = duration_ms > job.check.timeoutMs ? "timeout" : null;
  const ended = { exitCode: status, signal: null, stoppedBy, durationMs: duration_ms } as const;
  const { result, ...read } = await reader.conclude(ended, changes);
  const supported = await supportFor(job.command, after);
  if (result.outcome === "passed") {
    const coverage = await openCoverage(await coveringTask(job, plan, ledger, after), supported.place, began_at);
    result.coverage = await coverage.read();
  }
  const { environment, concerns } = describeEnvironment(supported, job, {
    rememberIn: after.repository,
  });
  const execution = { result: { ...result, environment }, ...read, after, environmentConcerns: concerns };
  const unproven = (reason: string) => ({
    ...execution,
    result: { ...plainResult("unavailable", reason), exit_code: status, duration_ms },
  });
  const needsOutput = job.readsTests && job.check.report.length === 0;
  if (!isWhole && needsOutput && ["passed", "empty"].includes(execution.result.outcome))
    return unproven("the harness cut its output, so its tests cannot be counted");
  if (job.runsTests && linksToOtherSource(supported).length > 0)
    return unproven("installed packages lead to another worktree's source, so it may have tested that");
  if (result.outcome === "passed" && !job.check.rewrites) {
    // Nothing watched the files meanwhile, so a write cannot be told from an edit that was undone.
    const { entries } = narrowToInputs(after, job.check);
    const written = changesOf(writtenSince(after.repository.root, entries, began_at));
    if (written.total > 0) return unproven(`${someOf(written.paths, written.total)} may have changed while it ran`);
  }
  try {
    await addRunConcerns(job, execution, plan, { ledger, controls: null });
    return execution;
  } catch (error) {
    if (error instanceof VouchError && error.code === "not_proof") return unproven(error.message);
    throw error;
  }
}

/** Returns whether all of the output was there. */
async function feed(reader: RunReader, output: CommandOutput): Promise<boolean> {
  const sink = reader.sink();
  try {
    if ("text" in output) sink.write(Buffer.from(output.text));
    else for await (const chunk of createReadStream(output.file)) sink.write(chunk);
    return !("isCut" in output && output.isCut);
  } catch {
    return false;
  } finally {
    sink.end();
  }
}
