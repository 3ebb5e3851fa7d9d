import { isHandedOff, type TaskStatus } from "../../core/task/task.ts";
import { type ApiCall, callOf, type Input } from "../data/data-api.ts";

// Maps a move between two columns to an operation. The ledger decides whether it is allowed.

export interface Movable {
  id: string;
  title: string;
  status: TaskStatus;
  updated_at?: string;
  /** Absent where the caller has not shown the handoff, and the dialog then does. */
  review_key?: string | null;
}

/** What a move sends beside its words. The last two bind it to the task as the person saw it. */
export interface MoveTerms {
  waiver?: string | undefined;
  remarks?: Input<"reject_handoff">["remarks"];
  if_key?: string | undefined;
  if_updated_at?: string | undefined;
}

/** Every report from a holder updates a task in progress, so there the time would only cause false conflicts. */
export const seenAt = ({ status, updated_at }: Movable): string | undefined =>
  status === "doing" ? undefined : updated_at;

type MoveName = "set_status" | "approve_work" | "reject_handoff" | "admit_task" | "retry_task";

export interface StatusMove {
  to: TaskStatus;
  verb: string;
  /** The words after the task's id in the success message. */
  outcome: string;
  /** The text field that goes with the move. An instant move asks for it only after a refusal. */
  words?: { label: string; isRequired: boolean };
  isInstant?: true;
  isHandoff?: true;
  /** Whether it decides on a handoff, which its dialog then shows. */
  isDecision?: true;
  /** Whether it sends the remarks on the handoff's lines, which can then stand in for its words. */
  sendsRemarks?: true;
  callFor(words: string | undefined, terms: MoveTerms): ApiCall<MoveName>;
}

export const approval = (task: string): StatusMove => ({
  to: "done",
  verb: "Approve",
  outcome: "is approved",
  words: { label: "Remark", isRequired: false },
  isDecision: true,
  callFor: (message, { if_key }) => callOf("approve_work", { task, message, if_key }),
});

export const rejection = (task: string): StatusMove => ({
  to: "todo",
  verb: "Reject",
  outcome: "is rejected, and open again",
  words: { label: "What is wrong with it", isRequired: true },
  isDecision: true,
  sendsRemarks: true,
  callFor: (reason, { if_key, remarks }) => callOf("reject_handoff", { task, reason, remarks, if_key }),
});

export const reopening = (task: string): StatusMove => ({
  ...rejection(task),
  verb: "Reopen",
  outcome: "is open again",
});

const handoff = (task: string): StatusMove => ({
  to: "done",
  verb: "Hand off",
  outcome: "is handed off",
  isHandoff: true,
  words: { label: "What was done", isRequired: true },
  callFor: (handoff_notes, { waiver, if_updated_at }) =>
    callOf("set_status", { task, status: "done", handoff_notes, waive: waiver, if_updated_at }),
});

const readying = (name: "admit_task" | "retry_task", task: string, verb: string): StatusMove => ({
  to: "todo",
  verb,
  outcome: "can be started",
  isInstant: true,
  callFor: (_, { if_updated_at }) =>
    name === "admit_task" ? callOf(name, { task, if_updated_at }) : callOf(name, { task }),
});

const SIMPLE = {
  doing: { verb: "Start", outcome: "is yours", isInstant: true },
  todo: { verb: "Release", outcome: "can be started", isInstant: true },
  blocked: { verb: "Block", outcome: "is blocked" },
  failed: { verb: "Mark as failed", outcome: "has failed" },
  cancelled: { verb: "Cancel the task", outcome: "is cancelled" },
} as const;

export function simpleMove(task: string, status: keyof typeof SIMPLE): StatusMove {
  return {
    to: status,
    ...SIMPLE[status],
    words: { label: "Reason", isRequired: true },
    callFor: (reason, { if_updated_at }) => callOf("set_status", { task, status, reason, if_updated_at }),
  };
}

/** The moves that are worth offering for a task. */
export function movesOf({ id, status }: Movable): StatusMove[] {
  const simple = (...targets: (keyof typeof SIMPLE)[]) =>
    targets.filter((to) => to !== status).map((to) => simpleMove(id, to));
  if (status === "triage") return [readying("admit_task", id, "Admit"), ...simple("cancelled")];
  if (isHandedOff(status))
    return status === "done" ? [rejection(id)] : [approval(id), rejection(id), ...simple("cancelled")];
  if (status === "failed" || status === "cancelled")
    return [readying("retry_task", id, "Try again"), ...simple("doing", "cancelled")];
  return [...simple("todo", "doing", "blocked"), handoff(id), ...simple("failed", "cancelled")];
}

/** Finds the move for a drop in a column. A drop in `review` is a handoff, which the ledger may send there. */
export function moveTo(task: Movable, column: TaskStatus): StatusMove | undefined {
  if (column === task.status) return undefined;
  return movesOf(task).find((move) => (column === "review" ? move.isHandoff : move.to === column));
}
