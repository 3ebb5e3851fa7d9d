// The requirements of a task, where each stands, and the verdict that follows from them.

import type { Notice } from "../errors/notices.ts";
import type { Caution } from "./caution.ts";
import type { Concern } from "./concern.ts";
import { type KindName, traitsOf } from "./kind-traits.ts";
import type { Coverage, TestCounts } from "./run-evidence.ts";

export type RequirementState = "passed" | "failed" | "stale" | "missing" | "unavailable" | "needs-review";

export const VERDICTS = ["failing", "unverified", "needs-review", "verified"] as const;

export type Verdict = (typeof VERDICTS)[number];

/**
 * What a next step asks for. Code decides by this, and never by the step's words.
 *
 * - `run`: a command that gathers the evidence as it stands.
 * - `choose`: the same, but the holder must first pick the command or the paths.
 * - `mend`: a change to the files or to the work.
 * - `ask`: a command that puts the handoff to a model, and so comes after it.
 * - `witness`: a run by a runner, which also comes after the handoff.
 * - `inspect`: a command that shows what is wrong.
 */
export type NextAction = "start" | "run" | "choose" | "mend" | "ask" | "witness" | "inspect" | "approve" | "reject";

/** One thing that a task must show, and where it stands. */
export interface Requirement {
  name: string;
  kind: KindName;
  state: RequirementState;
  /** Why it is in this state. Null for a plain pass. */
  reason: string | null;
  /** Files or sources that made it stale. The reason gives the count where this list is cut. */
  changed: string[];
  /** The one command that clears it. Null once it has passed. */
  next: string | null;
  /** What `next` asks for. It is absent where there is no next step, and in handoffs that an earlier version stored. */
  next_action?: NextAction;
  /** The run that decided it. */
  run: { id: string; command: string; duration_ms: number | null; passed: boolean; tests: TestCounts | null } | null;
  /** What a reviewer is asked to settle, or has settled. */
  concerns: Concern[];
  /** What its run gave reason to look at. It is absent where there is nothing. */
  cautions?: Caution[];
  /** That run's coverage, only until `withSharedCoverage` has compared it with the other checks'. */
  coverage?: Coverage;
  /** Set by `vouch check` where all that failed also fails without the change. */
  fails_at_base?: true;
  notices: Notice[];
}

/** Whether a check has a pass that still counts, even if that pass waits for review. */
export function hasValidPass({ state, run }: Requirement): boolean {
  return state === "passed" || (state === "needs-review" && run?.passed === true);
}

/** Whether it waits for a model's review of the handoff. */
export const awaitsModel = ({ next_action }: Pick<Requirement, "next_action">): boolean => next_action === "ask";

export const awaitsWitness = ({ next_action }: Pick<Requirement, "next_action">): boolean => next_action === "witness";

/** Whether it waits for what can only follow a handoff. */
export const awaitsOthers = (requirement: Pick<Requirement, "next_action">): boolean =>
  awaitsModel(requirement) || awaitsWitness(requirement);

/** Whether the holder still has something to do for it before a handoff. */
export const isUnmet = (requirement: Pick<Requirement, "state" | "next_action">): boolean =>
  requirement.state !== "passed" && requirement.state !== "needs-review" && !awaitsOthers(requirement);

export function verdictOf(requirements: readonly Pick<Requirement, "state">[]): Verdict {
  const any = (...states: RequirementState[]) => requirements.some(({ state }) => states.includes(state));
  if (any("failed")) return "failing";
  if (requirements.length === 0 || any("stale", "missing", "unavailable")) return "unverified";
  return any("needs-review") ? "needs-review" : "verified";
}

export const restsOnRuns = (requirement: Requirement): boolean => traitsOf(requirement).restsOn === "runs";

/** Whether a run is all that it takes to settle the requirement. */
export const awaitsRun = (requirement: Requirement): boolean =>
  restsOnRuns(requirement) && (requirement.state === "missing" || requirement.state === "stale");

/** Whether its next step leaves the holder to choose the command or the paths. */
export const needsChoice = ({ next_action }: Requirement): boolean => next_action === "choose";
