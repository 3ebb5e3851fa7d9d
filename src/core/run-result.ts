import { formatDuration } from "./duration.ts";
import type { RunResult } from "./measurement.ts";
import { someOf } from "./text.ts";

/** Why a run is no pass, in a few words. */
export function describeResult({ outcome, exit_code, signal, duration_ms, changes }: RunResult): string | null {
  switch (outcome) {
    case "passed":
      return null;
    case "failed":
      return `exit status ${exit_code}`;
    case "timed-out":
      return `timed out after ${formatDuration(duration_ms)}`;
    case "killed":
      return `killed by ${signal}`;
    case "interrupted":
      return "the run was interrupted";
    case "void":
      return `${changes?.total ? someOf(changes.paths, changes.total) : "the source"} changed during the run`;
  }
}
