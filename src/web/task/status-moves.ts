import { isHandedOff, type TaskStatus } from "../../core/task/task.ts";
import { type ApiCall, callOf } from "../data/data-api.ts";

// Maps a move between two columns to an operation. The ledger decides whether it is allowed.

export interface Movable {
  id: string;
  title: string;
  status: TaskStatus;
}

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
  /** `reviewKey` is the `review_key` of the first rehearsal. */
  callFor(
    words: string | undefined,
    more?: { waiver: string | undefined; reviewKey: string | undefined },
  ): ApiCall<MoveName>;
}

export const approval = (task: string): StatusMove => ({
  to: "done",
  verb: "Approve",
  outcome: "is approved",
  words: { label: "Remark", isRequired: false },
  callFor: (message, more) => callOf("approve_work", { task, message, if_key: more?.reviewKey }),
});

export const rejection = (task: string): StatusMove => ({
  to: "todo",
  verb: "Reject",
  outcome: "is rejected, and open again",
  words: { label: "What is wrong with it", isRequired: true },
  callFor: (reason) => callOf("reject_handoff", { task, reason }),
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
  callFor: (handoff_notes, more) => callOf("set_status", { task, status: "done", handoff_notes, waive: more?.waiver }),
});

const readying = (name: "admit_task" | "retry_task", task: string, verb: string): StatusMove => ({
  to: "todo",
  verb,
  outcome: "can be started",
  isInstant: true,
  callFor: () => callOf(name, { task }),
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
    callFor: (reason) => callOf("set_status", { task, status, reason }),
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
