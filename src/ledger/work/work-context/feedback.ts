import type { Feedback } from "../../../core/work/work-summary.ts";
import { checkWhole } from "../checks/checks.ts";
import { feedbackOf } from "../checks/findings.ts";
import type { Evidence } from "../document/cited-sources.ts";
import { refsOf } from "../document/document.ts";
import type { Change } from "../document/history.ts";
import { type Position, positionOf, save, type WorkContext } from "./work-context.ts";

/** `evidence` is for a caller who has gathered the work's sources already. */
export async function feedbackOn(workContext: WorkContext, evidence?: Evidence): Promise<Feedback> {
  return feedbackOf(
    workContext.revision,
    checkWhole(workContext.work, evidence ?? (await workContext.gather(refsOf(workContext.work)))),
  );
}

export interface Revised extends Position {
  /** False where the write changed nothing, and so made no revision. */
  changed: boolean;
  feedback: Feedback;
}

/** Saves a change, and replies with what is now outstanding. */
export async function revise(workContext: WorkContext, change: Change): Promise<Revised> {
  return replyTo(workContext, await save(workContext, change));
}

export async function replyTo(before: WorkContext, after: WorkContext, evidence?: Evidence): Promise<Revised> {
  return {
    ...positionOf(after),
    changed: after.revision > before.revision,
    feedback: await feedbackOn(after, evidence),
  };
}
