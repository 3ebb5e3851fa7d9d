import type { Feedback } from "../../../core/work-findings.ts";
import { checkWhole } from "../checks/checks.ts";
import { feedbackOf } from "../checks/findings.ts";
import type { Evidence } from "../document/cited-sources.ts";
import { refsOf } from "../document/document.ts";
import type { Change } from "../document/history.ts";
import { type Desk, type Position, positionOf, save } from "./work-context.ts";

/** `evidence` is for a caller who has gathered the work's sources already. */
export async function feedbackOn(desk: Desk, evidence?: Evidence): Promise<Feedback> {
  return feedbackOf(desk.revision, checkWhole(desk.work, evidence ?? (await desk.gather(refsOf(desk.work)))));
}

export interface Revised extends Position {
  /** False where the write changed nothing, and so made no revision. */
  changed: boolean;
  feedback: Feedback;
}

/** Saves a change, and replies with what is now outstanding. */
export async function revise(desk: Desk, change: Change): Promise<Revised> {
  return replyTo(desk, await save(desk, change));
}

export async function replyTo(before: Desk, after: Desk, evidence?: Evidence): Promise<Revised> {
  return {
    ...positionOf(after),
    changed: after.revision > before.revision,
    feedback: await feedbackOn(after, evidence),
  };
}
