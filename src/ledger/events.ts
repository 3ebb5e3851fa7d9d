import { actorKey } from "../core/caller.ts";
import type { RunOutcome } from "../core/measurement.ts";
import type { Verdict } from "../core/verdict.ts";
import { insert } from "../store/store.ts";
import type { Context } from "./context.ts";

export interface FieldChange {
  field: string;
  from: unknown;
  to: unknown;
}

/** What a write did. A task's events are its story. */
export type LedgerEvent =
  | { type: "created" | "archived" | "unarchived" }
  | { type: "edited"; changes: FieldChange[] }
  | { type: "started"; reason: string | null; taken_from: string[] }
  | { type: "adopted" }
  | { type: "moved"; from: string | null; to: string | null }
  | {
      type: "accepted" | "released" | "declined" | "blocked" | "failed" | "cancelled" | "rejected";
      reason: string | null;
    }
  | { type: "noted"; note: string; mentions: string[] }
  | { type: "run_began"; run: string; check: string }
  | { type: "ran"; run: string; check: string; outcome: RunOutcome }
  | { type: "handed_off"; handoff: number; verdict: Verdict; waived: string | null }
  | { type: "approved"; requirements: string[]; own_work: boolean; message: string | null }
  | { type: "rechecked"; outcome: string; reason: string | null; clean: boolean; verdict: Verdict }
  | { type: "finished"; verdict: Verdict }
  | { type: "configured"; key: string; from: unknown; to: unknown };

export function recordEvent({ db, caller, now }: Context, taskId: number | null, event: LedgerEvent): Promise<number> {
  const { type, ...data } = event;
  return insert(db, "events", { task_id: taskId, actor: actorKey(caller), type, data: JSON.stringify(data), at: now });
}
