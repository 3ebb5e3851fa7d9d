import { actorKey, type Caller } from "../../core/operation/caller.ts";
import type { Context } from "./context.ts";

/**
 * Tells one caller's sessions apart, and is stored as `seat`. If the harness gives no session id, the worktree serves
 * as one.
 */
export function sessionKeyOf({ harness, session, machine, worktree }: Caller): string {
  if (harness === null && session === null) return "";
  return JSON.stringify([harness, session ?? `${machine}:${worktree}`.slice(-300)]);
}

export const callersSessions = ({ db, caller }: Pick<Context, "db" | "caller">) =>
  db.selectFrom("sessions").where("name", "=", caller.name).where("actor", "=", actorKey(caller));
