// How runs, concerns and approvals decide the state of a requirement, for a task, a contract and a branch alike.

import { someOf } from "../../util/text/text.ts";
import type { Notice } from "../errors/notices.ts";
import { type Concern, summarizeConcerns } from "./concern.ts";
import { coverageNotices } from "./coverage.ts";
import type { KindName } from "./kind-traits.ts";
import type { RunOutcome, RunResult } from "./run-evidence.ts";
import { describeResult } from "./run-result.ts";
import type { NextAction, Requirement, RequirementState } from "./verdict.ts";

/** What to do about a requirement. A reply gives `text` as `next`, and `action` as `next_action`. */
export interface NextStep {
  action: NextAction;
  text: string;
}

export function withNext({ next_action: _, ...requirement }: Requirement, step: NextStep | null): Requirement {
  return step ? { ...requirement, next: step.text, next_action: step.action } : { ...requirement, next: null };
}

export function requirementIn(
  state: RequirementState,
  { kind, name }: { kind: KindName; name: string },
  reason: string | null,
): Requirement {
  return { name, kind, state, reason, changed: [], next: null, run: null, concerns: [], notices: [] };
}

/** A hang or a crash is the check's own doing, so it fails. An interruption says nothing about the code. */
export const STATE_OF_OUTCOME: Record<RunOutcome, RequirementState> = {
  passed: "passed",
  failed: "failed",
  empty: "failed",
  "timed-out": "failed",
  killed: "failed",
  interrupted: "unavailable",
  unavailable: "unavailable",
  void: "stale",
};

export function citeRun(id: string, command: string, result: RunResult | null): Requirement["run"] {
  const passed = result?.outcome === "passed";
  return { id, command, duration_ms: result?.duration_ms ?? null, passed, tests: result?.tests ?? null };
}

/** What one finished run says of its check, before any approval. A pass with concerns takes the step `approve`. */
export function checkAfterRun(
  name: string,
  { id, command, result }: { id: string; command: string; result: RunResult },
  concerns: Concern[],
  approve: NextStep,
): Requirement {
  const check = { kind: "check", name } as const;
  const judged =
    result.outcome === "passed" && concerns.length > 0
      ? withNext(requirementIn("needs-review", check, summarizeConcerns(concerns)), approve)
      : requirementIn(STATE_OF_OUTCOME[result.outcome], check, describeResult(result));
  const cautions = result.cautions?.length ? { cautions: result.cautions } : {};
  const coverage = result.coverage && { coverage: result.coverage };
  return {
    ...judged,
    concerns,
    ...cautions,
    ...coverage,
    run: citeRun(id, command, result),
    changed: result.changes?.paths ?? [],
  };
}

/** `concerns` are the requirement's own, with their approvals. It passes if review was all that it lacked. */
export function withApprovals(requirement: Requirement, concerns: Concern[]): Requirement {
  if (requirement.state !== "needs-review") return { ...requirement, concerns };
  const open = concerns.filter(({ approved_by }) => approved_by === null);
  if (open.length > 0) return { ...requirement, concerns, reason: summarizeConcerns(open) };
  const reason = `${summarizeConcerns(concerns)} (approved by ${concerns.at(-1)?.approved_by})`;
  return withNext({ ...requirement, concerns, state: "passed", reason }, null);
}

/** What does not stop a pass from counting, but a reader should know. */
export function noticesOfResult(check: string, { tests, start_unknown, coverage }: RunResult): Notice[] {
  const notices: Notice[] = [];
  if (tests?.retried)
    notices.push({ code: "RETRIED", message: `In ${check}, these passed only on a retry: ${someOf(tests.retried)}.` });
  if (start_unknown)
    notices.push({
      code: "START_UNKNOWN",
      message: `No run of ${check} without the change gave results, so only the tests that its files declare were looked for.`,
    });
  return [...notices, ...coverageNotices(coverage)];
}
