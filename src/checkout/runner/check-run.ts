import { LIMITS } from "../../core/input/limits.ts";
import { REGRESSION_CHECK } from "../../core/task/task.ts";
import type { RunEvidence, RunResult } from "../../core/verdict/run-evidence.ts";
import { describeResult } from "../../core/verdict/run-result.ts";
import { anyPattern, ecosystemOf } from "../../ecosystems/index.ts";
import type { Check } from "../project/project.ts";
import { namingOf } from "../project/test-paths.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import type { Execution } from "./execute.ts";

/** A run as it is reported to the caller. Its `reason` is set unless it passed. */
export interface CheckRun extends RunResult {
  check: string;
  /** Is null if the run was not recorded. */
  id: string | null;
  command: string;
  /** Whether a fresh pass was reused instead of running the check. */
  reused: boolean;
  hint: string | null;
  /** The failing part of its output. */
  excerpt: string | null;
}

type Ended = Pick<Execution, "result"> & Partial<Execution>;

export function describeRun(check: Check, command: string, id: string | null, { result, log }: Ended): CheckRun {
  const { outcome, exit_code, reason } = result;
  const isExplained =
    outcome === "passed" || (outcome === "void" && exit_code === 0) || (outcome === "failed" && reason !== null);
  const excerpt = isExplained ? null : log?.excerpt() || null;
  return {
    check: check.name,
    id,
    command,
    reused: false,
    ...result,
    reason: describeResult(result),
    hint: hintFor(check, result),
    excerpt,
  };
}

/** What the ledger keeps of a run. */
export function evidenceOf({ result, log, tally }: Ended): RunEvidence {
  const named = (["failed", "skipped", "passed"] as const).flatMap((status) =>
    (tally?.named(status) ?? []).map((name) => ({ name, status })),
  );
  return { result, log: log?.text() ?? "", tests: named.slice(0, LIMITS.storedTestNames) };
}

const SNAPSHOT = new RegExp(
  anyPattern(({ files }) => [files?.snapshots?.path ?? [], files?.otherSnapshots ?? []].flat()),
);

function hintFor({ name, rewrites }: Check, { outcome, changes }: RunResult): string | null {
  const table = `[checks.${name}] in ${PROJECT_FILE}`;
  if (name === REGRESSION_CHECK && outcome === "failed")
    return "Write a test that fails without your change, then run this again.";
  if (outcome === "timed-out") return `If it needs longer, raise \`timeout\` under ${table}.`;
  if (outcome !== "void") return null;
  if (rewrites)
    return "It changed files again on its second run. A check that rewrites must leave its own output alone.";
  const paths = changes?.paths ?? [];
  if (paths.some((path) => SNAPSHOT.test(path)))
    return "It wrote snapshots. Look at them, since the tests will expect just that from now on, and run it again.";
  if (paths.length > 0 && paths.every((path) => ecosystemOf(path) && namingOf(path)))
    return `If it wrote inline snapshots, look at them and run it again. For a formatter, set \`rewrites = true\` under ${table}, which during a task needs review.`;
  return `If the check writes these, add them to .gitignore. Or change ${table}, which during a task needs review: \`outputs\` for reports, \`rewrites = true\` for a formatter.`;
}
