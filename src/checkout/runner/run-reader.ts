import type { Changes } from "../../core/input/measured-fields.ts";
import type { RunOutcome, RunResult } from "../../core/verdict/run-evidence.ts";
import { anyPattern, loadRunners } from "../../ecosystems/index.ts";
import { Tally } from "../../ecosystems/interface/tally.ts";
import type { SecretMask } from "../../system/environment/secrets.ts";
import { LineSplitter } from "../../system/process/line-splitter.ts";
import type { ProcessExit, Sink } from "../../system/process/process.ts";
import { clip } from "../../util/text/text.ts";
import type { CheckJob } from "../project/check-job.ts";
import { RunLog } from "../run-log/run-log.ts";
import { combineResults } from "../test-reports/combine-results.ts";
import type { ReportFiles } from "../test-reports/report-files.ts";
import type { RunnerEvents, RunnerResults } from "../test-reports/runner-results.ts";
import { OutputReader } from "../test-reports/test-reports.ts";

const REPLAY = new RegExp(anyPattern(({ output }) => output?.replay, /(?!)/));

export function plainResult(outcome: RunOutcome, reason: string | null = null): RunResult {
  return { outcome, reason, exit_code: null, signal: null, duration_ms: 0, changes: null, tests: null, concerns: [] };
}

/** Reads the output of one job, whether Vouch or a harness ran it, and works out the result. */
export class RunReader {
  readonly #log = new RunLog();
  readonly #secrets: SecretMask;
  readonly #output: OutputReader | null;
  readonly #reports: ReportFiles | null;
  readonly #root: string;
  /** The first line by which a tool said that it answered from its cache. */
  #replay: string | undefined;

  /** Call this before the run, unless `beganAt` says when that began. */
  static async open(job: CheckJob, root: string, beganAt?: number): Promise<RunReader> {
    // A scratch copy lies elsewhere, and a test that is named by its file must have the same name there.
    const nameOf = (name: string) => job.secrets.mask(name.replaceAll(`${root}/`, ""));
    const { readsTests, check } = job;
    // The readers of files take milliseconds to load, which a hook seldom needs to spend.
    const reports =
      readsTests && check.report.length > 0
        ? new (await import("../test-reports/report-files.ts")).ReportFiles(root, check.report, beganAt)
        : null;
    return new RunReader(
      job,
      readsTests ? new OutputReader(await loadRunners(), new Tally(nameOf)) : null,
      reports,
      root,
    );
  }

  private constructor(job: CheckJob, output: OutputReader | null, reports: ReportFiles | null, root: string) {
    this.#secrets = job.secrets;
    this.#output = output;
    this.#reports = reports;
    this.#root = root;
  }

  sink(onLine?: (line: string) => void): Sink {
    return new LineSplitter(this.#secrets, (line, unmasked) => {
      this.#log.add(line);
      this.#output?.read(unmasked);
      if (REPLAY.test(unmasked)) this.#replay ??= line.trim();
      onLine?.(line);
    });
  }

  async readRunners(runs: readonly RunnerEvents[]): Promise<RunnerResults | undefined> {
    const { readRunnerResults } = await import("../test-reports/runner-results.ts");
    return readRunnerResults(runs, this.#root, this.#secrets);
  }

  async conclude(
    ended: ProcessExit,
    changes: Changes | null,
    runners?: RunnerResults,
  ): Promise<{ result: RunResult; log: RunLog; tally: Tally | null }> {
    const tally =
      this.#output &&
      combineResults({ runners, report: await this.#reports?.read(this.#secrets), output: this.#output.end() });
    const counts = tally?.counts() ?? null;
    const [outcome, replay] = [outcomeOf(ended, changes !== null, tally), runners?.replayed ?? this.#replay];
    const isReplay = replay !== undefined && (outcome === "passed" || outcome === "empty");
    const result = {
      ...(isReplay
        ? plainResult("unavailable", `a cache answered in place of a run: ${clip(replay, 200)}`)
        : plainResult(outcome)),
      exit_code: ended.exitCode,
      signal: ended.signal,
      duration_ms: ended.durationMs,
      changes,
      tests: counts && !isReplay && (counts.failed > 0 || !tally?.whyInconclusive()) ? counts : null,
    };
    return { result, log: this.#log, tally };
  }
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
