// Learns which of a change's lines a run executed: from the runtime, or from a file that the check declares.

import type { Coverage } from "../../core/verdict/run-evidence.ts";
import type { RunPlace, StartedRun } from "../../ecosystems/interface/run-support.ts";
import type { FileTree } from "../content/content.ts";
import type { CheckJob } from "../project/check-job.ts";
import { type ChangedCode, changedCode } from "./changed-code.ts";
import { LineWatch } from "./line-watch.ts";

/** A job, with the code whose coverage its run takes. */
export interface CoveredJob extends CheckJob {
  changed?: ChangedCode;
}

export const takesCoverage = ({ check, runsTests }: CheckJob): boolean =>
  check.coverage === true ? runsTests : check.coverage !== false;

/** The job, set to take the coverage of what has changed from `before` to `after`, if any code has. */
export async function withCoverage(job: CheckJob, before: FileTree, after: FileTree): Promise<CoveredJob> {
  if (!takesCoverage(job)) return job;
  const changed = await changedCode(before, after);
  return changed.files.length > 0 || changed.reason ? { ...job, changed } : job;
}

export interface CoverageReader extends Pick<StartedRun, "watchLines"> {
  /** Call this once the command has ended. */
  read(): Promise<Coverage | undefined>;
}

/** Call this before the run, unless `beganAt` says when a harness began it. */
export async function openCoverage(
  { check, changed }: CoveredJob,
  place: RunPlace,
  beganAt?: number,
): Promise<CoverageReader> {
  const unwatched = (read: CoverageReader["read"]) => ({ watchLines: () => [], read });
  if (!changed || changed.reason) return unwatched(async () => changed && { files: [], reason: changed.reason });
  if (typeof check.coverage === "string") {
    const { ReportFiles } = await import("../test-reports/report-files.ts");
    const declared = new ReportFiles(place.root, [check.coverage], beganAt);
    return unwatched(async () => {
      const { coverageInFiles } = await import("./coverage-file.ts");
      return { files: await coverageInFiles(place, declared.written(), changed.files) };
    });
  }
  if (beganAt !== undefined)
    return unwatched(async () => ({ files: [], reason: "`vouch run` did not start this run" }));
  const watch = new LineWatch(place, changed.files);
  return { watchLines: (source, folder) => watch.plan(source, folder), read: async () => ({ files: watch.read() }) };
}
