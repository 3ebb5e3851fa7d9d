import type { Concern } from "../../../core/verdict/concern.ts";
import type { Requirement, Verdict } from "../../../core/verdict/verdict.ts";
import type { LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import { someOf } from "../../../util/text/text.ts";
import type { FileEntries, Patch } from "./merges.ts";

/** A task or a branch that is to land. */
export interface Candidate {
  /** The task's id, or the branch's name. */
  id: string;
  /** Null for a branch. */
  subject: LandingSubject | null;
  verdict: Verdict;
  requirements: Requirement[];
  /** Whether it lands only because a person has waived its proof. */
  isWaived: boolean;
  /** The concerns that were settled or waived for it alone. */
  accepted: Concern[];
  /** The newest of its commits that lands, and the edits that this lacks. */
  head: string;
  uncommitted: Patch | null;
  /** The newest commit that it shares with the branch. For a backport, that is with the integration branch. */
  base: string;
  isBackport: boolean;
  /** Files as other handoffs left them, which have landed or land first. Its commits are merged as changes of these. */
  baseVersions: FileEntries;
  /** The files that it started on and that are no task's: those that land with it, and those that do not. */
  takenAlong: string[];
  leftOut: string[];
  /** Its commits that the branch lacks, newest first. */
  commits: string[];
  /** Those of its ancestors whose changes the branch has, in other commits. */
  squashed: string[];
  /** It lands only with these. */
  needs: Candidate[];
  /** The tasks that have not landed, and whose uncommitted work it started on. It may or may not rely on that. */
  follows: string[];
}

/** Work that stays as it is, and can land later. `reason` completes a sentence that begins with the task. */
export interface Waiting {
  task: string;
  reason: string;
  on: string[];
}

/** `isUndeclared` is set where only its content shows that it rests on those tasks. */
export function waitingOn(task: string, on: string[], isUndeclared = false): Waiting {
  const why = isUndeclared
    ? ", since it holds work of theirs. Take that out, or name it with --waive to land it all"
    : "";
  return { task, reason: `waits for ${someOf(on)}${why}`, on };
}

/** These candidates and all that they need, in the order of `among`. */
export function withNeeds(some: readonly Candidate[], among: readonly Candidate[]): Candidate[] {
  const needed = new Set(some);
  for (const { needs } of needed) for (const need of needs) needed.add(need);
  return among.filter((candidate) => needed.has(candidate));
}

/** What is left without these, and without all that needs them. */
export function without(gone: readonly Candidate[], among: readonly Candidate[]): Candidate[] {
  const left = among.filter((candidate) => !gone.includes(candidate));
  const orphans = left.filter(({ needs }) => needs.some((need) => gone.includes(need)));
  return orphans.length > 0 ? without(orphans, left) : left;
}
