import type { RunOutcome, RunResult } from "../../core/measurement.ts";
import { inputsOf, type Look, look } from "../measure.ts";
import { saveManifest } from "../snapshot/manifests.ts";
import { changesBetween, narrow } from "../snapshot/snapshot.ts";
import type { Workspace } from "../workspace.ts";
import type { Job } from "./jobs.ts";
import { LineSplitter } from "./lines.ts";
import { RunLog } from "./log.ts";
import { type Ended, runProcess } from "./process.ts";
import { secretMask } from "./secrets.ts";

export interface Execution {
  /** The receipt's id. Null where there is no task to record it on. */
  id: string | null;
  result: RunResult;
  log: RunLog;
  after: Look;
}

const NEVER_ENDED: RunResult = { outcome: "interrupted", exit_code: null, signal: null, duration_ms: 0, changes: null };

/** Runs one job between two snapshots, and records its receipt on `task`. */
export async function execute(workspace: Workspace, job: Job, before: Look, task: string | null): Promise<Execution> {
  const { ledger, onProgress } = workspace;
  const check = job.check.name;
  const { inputs, source } = inputsOf(before, job.check);
  // Recorded first: if Vouch is killed now, an earlier pass on this content no longer counts.
  const id =
    task === null
      ? null
      : (await ledger.call("begin_run", { task, check }, { measured: { command: job.shown, inputs } })).id;
  if (id !== null) saveManifest(before.repository, source);

  const log = new RunLog();
  const secrets = secretMask(job.command.env);
  const onLine = (line: string) => {
    log.add(line);
    onProgress?.({ type: "output", check, line });
  };
  let result = NEVER_ENDED;
  try {
    onProgress?.({ type: "check_began", check });
    const ended = await runProcess(job.command, {
      timeoutMs: job.check.timeoutMs,
      signal: workspace.signal,
      sink: () => new LineSplitter(secrets, onLine),
    });
    const after = await look(before.repository, before.env, true, before.project);
    const now = narrow(after.snapshot, job.check);
    const changes = now.version === source.version ? null : changesBetween(source.manifest, now.manifest);
    result = {
      outcome: outcomeOf(ended, changes !== null),
      exit_code: ended.exitCode,
      signal: ended.signal,
      duration_ms: ended.durationMs,
      changes,
    };
    return { id, result, log, after };
  } finally {
    onProgress?.({ type: "check_ended", check, passed: result.outcome === "passed" });
    if (id !== null) await ledger.call("finish_run", { run: id }, { measured: { result, log: log.text() } });
  }
}

function outcomeOf({ stoppedBy, signal, exitCode }: Ended, sourceChanged: boolean): RunOutcome {
  if (stoppedBy) return stoppedBy === "timeout" ? "timed-out" : "interrupted";
  if (sourceChanged) return "void";
  if (signal) return "killed";
  return exitCode === 0 ? "passed" : "failed";
}
