import type { RunOutcome, RunResult } from "../../core/measurement.ts";
import { type Look, look } from "../measure.ts";
import { changesBetween, narrow } from "../snapshot/snapshot.ts";
import { OutputReader } from "../test-reports/output.ts";
import { ReportFiles } from "../test-reports/report-files.ts";
import type { Tally } from "../test-reports/tally.ts";
import type { CallControls } from "../workspace.ts";
import type { Job } from "./jobs.ts";
import { LineSplitter } from "./lines.ts";
import { RunLog } from "./log.ts";
import { type Ended, runProcess } from "./process.ts";
import { secretMask } from "./secrets.ts";

export interface Execution {
  result: RunResult;
  log: RunLog;
  /** What the tests did. Null for a check that goes by its exit status. */
  tally: Tally | null;
  after: Look;
}

export function plainResult(outcome: RunOutcome, reason: string | null = null): RunResult {
  return { outcome, reason, exit_code: null, signal: null, duration_ms: 0, changes: null, tests: null, concerns: [] };
}

/** Runs one job between two snapshots, and reads what its tests did. */
export async function execute({ signal, onProgress }: CallControls, job: Job, before: Look): Promise<Execution> {
  const { name: check, report, timeoutMs } = job.check;
  const log = new RunLog();
  const secrets = secretMask(job.command.env);
  const output = job.readsTests ? new OutputReader() : null;
  const reports = output && report.length > 0 ? new ReportFiles(before.repository.root, report) : null;
  const onLine = (line: string) => {
    log.add(line);
    output?.read(line);
    onProgress?.({ type: "output", check, line });
  };

  let outcome: RunOutcome = "interrupted";
  try {
    onProgress?.({ type: "check_began", check });
    const ended = await runProcess(job.command, { timeoutMs, signal, sink: () => new LineSplitter(secrets, onLine) });
    const after = await look(before.repository, before.env, true, before.project);
    const [was, is] = [narrow(before.snapshot, job.check), narrow(after.snapshot, job.check)];
    const changes = was.version === is.version ? null : changesBetween(was.manifest, is.manifest);
    const tally = output && preferReport(await reports?.read(secrets), output.end());
    outcome = outcomeOf(ended, changes !== null, tally);
    const counts = tally?.counts() ?? null;
    const tests = counts && (counts.failed > 0 || !tally?.doubt()) ? counts : null;
    const result = {
      ...plainResult(outcome),
      exit_code: ended.exitCode,
      signal: ended.signal,
      duration_ms: ended.durationMs,
      changes,
      tests,
    };
    return { result, log, tally, after };
  } finally {
    onProgress?.({ type: "check_ended", check, passed: outcome === "passed" });
  }
}

/** A declared report speaks for the run. Only where it cannot does a failure in the output still count. */
function preferReport(report: Tally | undefined, output: Tally): Tally {
  return !report || (report.doubt() && !report.counts()?.failed && output.counts()?.failed) ? output : report;
}

function outcomeOf({ stoppedBy, signal, exitCode }: Ended, sourceChanged: boolean, tally: Tally | null): RunOutcome {
  if (stoppedBy) return stoppedBy === "timeout" ? "timed-out" : "interrupted";
  if (sourceChanged) return "void";
  if (signal) return "killed";
  const counts = tally?.counts();
  if (exitCode !== 0 || counts?.failed) return "failed";
  return counts?.passed === 0 && !tally?.doubt() ? "empty" : "passed";
}
