import type { Changes } from "../../core/input/measured-fields.ts";
import type { RunOutcome, RunResult } from "../../core/verdict/run-evidence.ts";
import { loadRunners } from "../../ecosystems/index.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { type SecretMask, secretMask } from "../../system/environment/secrets.ts";
import { LineSplitter } from "../../system/process/line-splitter.ts";
import { type ProcessExit, runProcess, type Sink } from "../../system/process/process.ts";
import { type CheckoutScan, scanCheckout } from "../snapshot/checkout-scan.ts";
import { changesBetween, narrowToInputs } from "../snapshot/snapshot.ts";
import { ReportFiles } from "../test-reports/report-files.ts";
import { OutputReader } from "../test-reports/test-reports.ts";
import type { CallControls } from "../workspace/workspace.ts";
import type { CheckJob } from "./jobs.ts";
import { RunLog } from "./run-log.ts";

export interface Execution {
  result: RunResult;
  log: RunLog;
  /** What the tests did. It is null for a check that is judged by its exit status. */
  tally: Tally | null;
  after: CheckoutScan;
}

export function plainResult(outcome: RunOutcome, reason: string | null = null): RunResult {
  return { outcome, reason, exit_code: null, signal: null, duration_ms: 0, changes: null, tests: null, concerns: [] };
}

/** Reads the output of one job, whether Vouch or a harness ran it, and works out the result. */
export class RunReader {
  readonly #log = new RunLog();
  readonly #secrets: SecretMask;
  readonly #output: OutputReader | null;
  readonly #reports: ReportFiles | null;

  /** Call this before the run, unless `beganAt` says when that began. */
  static async open(job: CheckJob, root: string, beganAt?: number): Promise<RunReader> {
    return new RunReader(job, job.readsTests ? new OutputReader(await loadRunners()) : null, root, beganAt);
  }

  private constructor(job: CheckJob, output: OutputReader | null, root: string, beganAt?: number) {
    const { report } = job.check;
    this.#secrets = secretMask(job.command.env);
    this.#output = output;
    this.#reports = job.readsTests && report.length > 0 ? new ReportFiles(root, report, beganAt) : null;
  }

  sink(onLine?: (line: string) => void): Sink {
    return new LineSplitter(this.#secrets, (line) => {
      this.#log.add(line);
      this.#output?.read(line);
      onLine?.(line);
    });
  }

  async conclude(ended: ProcessExit, changes: Changes | null, after: CheckoutScan): Promise<Execution> {
    const tally = this.#output && preferReport(await this.#reports?.read(this.#secrets), this.#output.end());
    const counts = tally?.counts() ?? null;
    const result = {
      ...plainResult(outcomeOf(ended, changes !== null, tally)),
      exit_code: ended.exitCode,
      signal: ended.signal,
      duration_ms: ended.durationMs,
      changes,
      tests: counts && (counts.failed > 0 || !tally?.whyInconclusive()) ? counts : null,
    };
    return { result, log: this.#log, tally, after };
  }
}

/** Runs one job between two snapshots, and reads what its tests did. */
export async function execute(
  { signal, onProgress }: CallControls,
  job: CheckJob,
  before: CheckoutScan,
): Promise<Execution> {
  const { name: check, timeoutMs } = job.check;
  const reader = await RunReader.open(job, before.repository.root);
  const sink = () => reader.sink((line) => onProgress?.({ type: "output", check, line }));
  let execution: Execution | undefined;
  try {
    onProgress?.({ type: "check_began", check });
    const ended = await runProcess(job.command, { timeoutMs, signal, sink });
    const after = await scanCheckout(before.repository, before.env, true, before.project);
    const [was, is] = [narrowToInputs(before.snapshot, job.check), narrowToInputs(after.snapshot, job.check)];
    const changes = was.version === is.version ? null : changesBetween(was.manifest, is.manifest);
    execution = await reader.conclude(ended, changes, after);
    return execution;
  } finally {
    onProgress?.({ type: "check_ended", check, passed: execution?.result.outcome === "passed" });
  }
}

/** A declared report decides the result. A failure in the output counts only where the report cannot be trusted. */
function preferReport(report: Tally | undefined, output: Tally): Tally {
  return !report || (report.whyInconclusive() && !report.counts()?.failed && output.counts()?.failed) ? output : report;
}

function outcomeOf(
  { stoppedBy, signal, exitCode }: ProcessExit,
  sourceChanged: boolean,
  tally: Tally | null,
): RunOutcome {
  if (stoppedBy) return stoppedBy === "timeout" ? "timed-out" : "interrupted";
  if (sourceChanged) return "void";
  if (signal) return "killed";
  const counts = tally?.counts();
  if (exitCode !== 0 || counts?.failed) return "failed";
  return counts?.passed === 0 && !tally?.whyInconclusive() ? "empty" : "passed";
}
