import type { Selectable } from "kysely";
import type { ActorKey, Caller } from "../core/caller.ts";
import type { TaskStatus } from "../core/task.ts";
import type { Verdict } from "../core/verdict.ts";

// Times are Unix milliseconds. Columns marked JSON hold text, which both databases keep byte for byte.

export interface Tables {
  ledger_format: { version: number };
  settings: { key: string; value: string };
  tasks: {
    id: number;
    title: string;
    description: string;
    status: TaskStatus;
    /** Why it is blocked, failed or cancelled. */
    reason: string | null;
    priority: number;
    /** How many of its dependencies are not done. Kept, so that readiness is one index scan. */
    waiting: number;
    parent_id: number | null;
    creator: ActorKey;
    assignee: string | null;
    accepted_at: number | null;
    /** JSON. Null until the project's checks are known. */
    checks: string | null;
    /** JSON. */
    criteria: string;
    /** JSON: the checks' declarations at the first start. */
    pins: string;
    /** JSON: the checkout's content at the first start. */
    baseline: string | null;
    verdict: Verdict;
    /** JSON: the holder's last judgement, for those who cannot see that checkout. */
    report: string | null;
    /** JSON: the requirements that rechecks have moved since the handoff. */
    rechecks: string | null;
    /** Whether it must show that its tests fail without its change. */
    regression: 0 | 1;
    /** Counts the writes to this row. */
    revision: number;
    created_at: number;
    updated_at: number;
    started_at: number | null;
    finished_at: number | null;
    archived_at: number | null;
  };
  labels: { task_id: number; label: string };
  dependencies: { task_id: number; after_id: number };
  claims: {
    id: number;
    task_id: number;
    name: string;
    /** Null for a co-claimant who has been added but has not acted yet. */
    kind: Caller["kind"] | null;
    harness: string | null;
    session: string | null;
    machine: string | null;
    /** The worktree that the claim was made from. */
    origin: string | null;
    /** The worktree that its holder last worked in. */
    worktree: string | null;
    started_at: number;
    renewed_at: number;
    ended_at: number | null;
    /** Set when another actor ended it: what its old holder is told. */
    lost_because: string | null;
  };
  runs: {
    id: number;
    /** Null for a recheck's run, which serves many tasks. */
    task_id: number | null;
    check_name: string;
    actor: ActorKey;
    command: string;
    /** JSON. */
    inputs: string;
    /** JSON. Null until the run ends, and for ever if its runner died. */
    result: string | null;
    started_at: number;
  };
  run_logs: { run_id: number; log: string /** JSON. */; tests: string };
  handoffs: { id: number; task_id: number; actor: ActorKey /** JSON. */; body: string; at: number };
  reviews: {
    id: number;
    task_id: number;
    handoff_id: number | null;
    actor: ActorKey;
    decision: "approved" | "rejected";
    own_work: 0 | 1;
    note: string | null;
    /** JSON: the concerns that were approved. */
    inputs: string;
    at: number;
  };
  notes: { id: number; task_id: number | null; author: ActorKey; body: string; at: number };
  events: { id: number; task_id: number | null; actor: ActorKey; type: string /** JSON. */; data: string; at: number };
  inbox: {
    id: number;
    event_id: number;
    recipient: string;
    /** Narrows the recipient to one holder, where several sessions share a name. */
    claim_id: number | null;
    code: string;
    message: string;
    seen_at: number | null;
  };
}

export type Row<Table extends keyof Tables> = Selectable<Tables[Table]>;
