import { actorKey, type Caller } from "../../core/operation/caller.ts";
import type { Context } from "./context.ts";

/** Where a harness names no session, its worktree is the best sign of one. */
export function seatOf({ harness, session, machine, worktree }: Caller): string {
  if (harness === null && session === null) return "";
  return JSON.stringify([harness, session ?? `${machine}:${worktree}`.slice(-300)]);
}

export const callersSessions = ({ db, caller }: Pick<Context, "db" | "caller">) =>
  db.selectFrom("sessions").where("name", "=", caller.name).where("actor", "=", actorKey(caller));
