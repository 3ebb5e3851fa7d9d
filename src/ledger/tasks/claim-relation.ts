import { MINUTE } from "../../core/input/duration.ts";
import type { Caller } from "../../core/operation/caller.ts";
import type { Context } from "../context/context.ts";
import type { Claim } from "./tasks.ts";

/**
 * How a caller relates to a claim.
 * - `holds`: it is theirs.
 * - `follows`: the same session, now in another worktree. That is the holder on the move, or a subagent that no hook has named.
 * - `adopts`: a new session in the claim's worktree, after the old one ended.
 */
export type ClaimRelation = "holds" | "follows" | "adopts";

/** A session that has been silent for this long is taken to have ended, unless hooks report on it. */
export const SESSION_SILENCE = 5 * MINUTE;

const isInHarness = ({ harness, session }: Claim | Caller) => harness !== null || session !== null;

export function relationToClaim(
  claim: Claim,
  { caller, token, now }: Pick<Context, "caller" | "token" | "now">,
): ClaimRelation | null {
  if (claim.name !== caller.name) return null;
  if (claim.kind === null) return "holds";
  if (claim.kind !== caller.kind) return null;
  // A person, or an agent that was given a name, is the same holder wherever it works. Many agents may share a token's
  // name.
  const isElsewhere = claim.machine !== caller.machine || claim.worktree !== caller.worktree;
  const mayBeAnother =
    token !== null && caller.kind === "agent" && claim.worktree !== null && caller.worktree !== null && isElsewhere;
  if (!(mayBeAnother || (isInHarness(claim) && isInHarness(caller)))) return "holds";
  if (claim.harness !== caller.harness) return null;

  const sameSession = claim.session === caller.session || claim.session === null || caller.session === null;
  const sameMachine = claim.machine === caller.machine;
  if (sameMachine && claim.worktree === caller.worktree) {
    if (sameSession) return "holds";
    return hasEnded(claim, now) ? "adopts" : null;
  }
  if (!sameSession || !sameMachine || claim.subagent !== caller.subagent) return null;
  return claim.origin === caller.worktree || claim.worktree === null ? "holds" : "follows";
}

function hasEnded({ session_state, renewed_at }: Claim, now: number): boolean {
  return session_state === null ? now - renewed_at > SESSION_SILENCE : session_state === "ended";
}

/**
 * Whether the caller is a different holder from the claim's, as shown by a claim of its own that it made from this
 * session and worktree while the other was open. That tells subagents apart, and keeps a session that lost a task from
 * adopting it back.
 */
export function isDistinctHolder(claim: Claim, caller: Caller, callersClaims: readonly Claim[]): boolean {
  return callersClaims.some(
    (own) =>
      own.id !== claim.id &&
      own.session === caller.session &&
      own.origin === caller.worktree &&
      (own.ended_at === null || own.ended_at >= claim.started_at) &&
      (claim.worktree !== caller.worktree || own.task_id === claim.task_id),
  );
}
