import type { Caller } from "../../core/caller.ts";
import { MINUTE } from "../../core/duration.ts";
import type { Claim } from "./task.ts";

/**
 * How a caller relates to a claim.
 * - `holds`: it is theirs.
 * - `follows`: the same session, now in another worktree. That is the holder on the move, or one of its subagents.
 * - `adopts`: a new session in the claim's worktree, after the old one fell silent.
 */
export type Standing = "holds" | "follows" | "adopts";

/** A session that has been silent for this long is taken to have ended. */
export const SESSION_SILENCE = 5 * MINUTE;

const isSeated = ({ harness, session }: Claim | Caller) => harness !== null || session !== null;

export function standingOf(claim: Claim, caller: Caller, now: number): Standing | null {
  if (claim.name !== caller.name) return null;
  if (claim.kind === null) return "holds";
  if (claim.kind !== caller.kind) return null;
  // A person, or an agent that was given a name, is the same holder wherever it works.
  if (!isSeated(claim) || !isSeated(caller)) return "holds";
  if (claim.harness !== caller.harness) return null;

  const sameSession = claim.session === caller.session;
  const sameMachine = claim.machine === caller.machine;
  if (sameMachine && claim.worktree === caller.worktree) {
    if (sameSession || claim.session === null || caller.session === null) return "holds";
    return now - claim.renewed_at > SESSION_SILENCE ? "adopts" : null;
  }
  if (!sameSession || !sameMachine) return null;
  return claim.origin === caller.worktree ? "holds" : "follows";
}

/**
 * Whether the caller has shown itself to be a different holder from the claim's, by a claim of its own
 * that it made from this seat while the other was open. That tells subagents apart, and keeps
 * a session that lost a task from adopting it back.
 */
export function isRival(claim: Claim, caller: Caller, callersClaims: readonly Claim[]): boolean {
  return callersClaims.some(
    (own) =>
      own.id !== claim.id &&
      own.session === caller.session &&
      own.origin === caller.worktree &&
      (own.ended_at === null || own.ended_at >= claim.started_at) &&
      (claim.worktree !== caller.worktree || own.task_id === claim.task_id),
  );
}
