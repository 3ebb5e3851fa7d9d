import type { Unjudged } from "../criteria/selection.ts";
import type { SkippedFile } from "../documents/file-cache.ts";
import type { ReviewRunReport } from "../review-runs/review-runs.ts";

export const WORKFLOWS = ["full-pass", "revise"] as const;

export type WorkflowName = (typeof WORKFLOWS)[number];

/**
 * - `waiting`: for an approval. `handed-back`: a packet needs a person's decision. `stopped`: the plan says so.
 * - `incomplete`: a call has no answer. `conflict`: the note or its brief changed. `planned`: a dry run found work to do.
 */
export type WorkflowStatus =
  "published" | "no-change" | "waiting" | "handed-back" | "stopped" | "incomplete" | "conflict" | "planned";

export interface Step {
  name: string;
  state: "pending" | "done" | "waiting" | "applied" | "no-change" | "skipped" | "problem";
  reason: string | null;
}

export interface WaitingFor {
  what: string;
  /** What to look at. Like the commands, it is from the caller's folder. */
  file: string;
  key: string | null;
  /** Null where no approval would help. */
  "approve-command": string | null;
  /** What to run afterwards. */
  command: string;
}

export interface WorkflowReport extends ReviewRunReport {
  workflow: WorkflowName;
  note: string;
  status: WorkflowStatus;
  /** Whether it came to its end with nothing left unjudged, and the guard saw no change but its own. */
  complete: boolean;
  steps: Step[];
  "waiting-for": WaitingFor | null;
  "unapproved-edits": string[];
  /** The files outside the run that it wrote this time. */
  written: string[];
  unjudged: Unjudged[];
  flaws: SkippedFile[];
}

/** Ends a workflow before its end. */
export class Halt extends Error {
  readonly status: WorkflowStatus;
  readonly waiting: Pick<WaitingFor, "what" | "file"> & Partial<WaitingFor>;

  constructor(status: WorkflowStatus, waiting: Halt["waiting"]) {
    super(waiting.what);
    this.status = status;
    this.waiting = waiting;
  }
}
