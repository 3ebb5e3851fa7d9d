export type RequirementState = "passed" | "failed" | "stale" | "missing" | "unavailable" | "needs-review";

export type Verdict = "failing" | "unverified" | "needs-review" | "verified";

/** One thing that a task must show, and where it stands. */
export interface Requirement {
  name: string;
  kind: "check" | "criterion";
  state: RequirementState;
  /** Why it is in this state. Null for a plain pass. */
  reason: string | null;
  /** Files that made it stale. The reason gives the count where this list is cut. */
  changed: string[];
  /** The one command that clears it. Null once it has passed. */
  next: string | null;
  /** The run that decided it. */
  run: { id: string; command: string; duration_ms: number | null; passed: boolean } | null;
  /** The version of what a reviewer is asked to accept. An approval holds for this version only. */
  subject: string | null;
}

export function verdictOf(requirements: readonly Pick<Requirement, "state">[]): Verdict {
  const any = (...states: RequirementState[]) => requirements.some(({ state }) => states.includes(state));
  if (any("failed")) return "failing";
  if (requirements.length === 0 || any("stale", "missing", "unavailable")) return "unverified";
  return any("needs-review") ? "needs-review" : "verified";
}
