import { someOf } from "../../util/text/text.ts";
import { formatDuration } from "../input/duration.ts";
import type { RunResult, TestCounts } from "./run-evidence.ts";

export function describeTests({ passed, failed, skipped }: TestCounts): string {
  return [
    failed > 0 && `${failed} failed`,
    (passed > 0 || failed === 0) && `${passed} passed`,
    skipped > 0 && `${skipped} skipped`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Says in a few words why a run did not pass. */
export function describeResult({
  outcome,
  reason,
  exit_code,
  signal,
  duration_ms,
  changes,
  tests,
}: RunResult): string | null {
  if (reason !== null) return reason;
  switch (outcome) {
    case "passed":
    case "unavailable":
      return null;
    case "failed":
      if (!tests?.failed) return `exit status ${exit_code}`;
      return `${describeTests(tests)}${exit_code === 0 ? ", although it exited 0" : ""}`;
    case "empty":
      return tests?.skipped ? `every test was skipped (${tests.skipped})` : "no tests ran";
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
