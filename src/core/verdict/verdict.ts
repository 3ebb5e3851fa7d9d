// Requirements, the measurements that they are judged on, and the verdict that follows.

import type { TestCounts } from "../measurement/measurement.ts";
import type { Notice } from "../operation/operation.ts";
import type { Concern } from "./concern.ts";

export type RequirementState = "passed" | "failed" | "stale" | "missing" | "unavailable" | "needs-review";

export const VERDICTS = ["failing", "unverified", "needs-review", "verified"] as const;

export type Verdict = (typeof VERDICTS)[number];

/** One thing that a task must show, and where it stands. */
export interface Requirement {
  name: string;
  kind: "check" | "work" | "review" | "scope" | "output" | "criterion";
  state: RequirementState;
  /** Why it is in this state. Null for a plain pass. */
  reason: string | null;
  /** Files or sources that made it stale. The reason gives the count where this list is cut. */
  changed: string[];
  /** The one command that clears it. Null once it has passed. */
  next: string | null;
  /** The run that decided it. */
  run: { id: string; command: string; duration_ms: number | null; passed: boolean; tests: TestCounts | null } | null;
  /** What a reviewer is asked to settle, or has settled. */
  concerns: Concern[];
  notices: Notice[];
}

/** Whether a check passed and still counts, be it waiting for review or not. */
export function hasHeld({ state, run }: Requirement): boolean {
  return state === "passed" || (state === "needs-review" && run?.passed === true);
}

/** Whether the holder still has something to do for it. */
export const isUnmet = ({ state }: Pick<Requirement, "state">): boolean =>
  state !== "passed" && state !== "needs-review";

export function verdictOf(requirements: readonly Pick<Requirement, "state">[]): Verdict {
  const any = (...states: RequirementState[]) => requirements.some(({ state }) => states.includes(state));
  if (any("failed")) return "failing";
  if (requirements.length === 0 || any("stale", "missing", "unavailable")) return "unverified";
  return any("needs-review") ? "needs-review" : "verified";
}

/** Whether nothing but a run is lacking to settle it. */
export const awaitsRun = ({ kind, state }: Requirement): boolean =>
  kind === "check" && (state === "missing" || state === "stale");

/** Whether its next step leaves the holder to choose the command or the paths. */
export const needsChoice = ({ next }: Pick<Requirement, "next">): boolean => /^vouch verify |COMMAND$/.test(next ?? "");
