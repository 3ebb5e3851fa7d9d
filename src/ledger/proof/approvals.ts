import { actorKey } from "../../core/operation/caller.ts";
import type { Remark } from "../../core/task/remark.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import { decidingReceipt, type Inputs } from "../../core/verdict/receipt.ts";
import { withApprovals } from "../../core/verdict/requirement-states.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { insert } from "../../store/store.ts";
import { approverOf, withSharedApprovals } from "../alterations/approvals.ts";
import type { Context } from "../context/context.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import type { Handoff } from "../tasks/handoff-record.ts";
import { everHeld } from "../tasks/task-permissions.ts";
import type { Task } from "../tasks/tasks.ts";

// An approval is a receipt whose inputs are the concerns that were reviewed, so no other change invalidates it.

const inputsOf = (concerns: readonly Concern[]): Inputs =>
  Object.fromEntries(concerns.map(({ id }) => [id, "approved"]));

export interface ReviewDecision {
  decision: "approved" | "rejected";
  handoff: Handoff | null;
  message: string | null;
  accepted: readonly Requirement[];
  remarks?: readonly Remark[];
}

/** Records a review. Returns whether the reviewer judged their own work. */
export async function saveReview(
  context: Context,
  task: Task,
  { decision, handoff, message, accepted, remarks = [] }: ReviewDecision,
): Promise<boolean> {
  const { db, caller, now } = context;
  const handedOff = await db
    .selectFrom("handoffs")
    .select("id")
    .where("task_id", "=", task.id)
    .where("actor", "=", actorKey(caller))
    .executeTakeFirst();
  const ownWork = handedOff !== undefined || (await everHeld(context, task));
  await insert(db, "reviews", {
    task_id: task.id,
    handoff_id: handoff?.id ?? null,
    actor: actorKey(caller),
    decision,
    own_work: ownWork ? 1 : 0,
    note: message,
    remarks: remarks.length > 0 ? JSON.stringify(remarks) : null,
    inputs: JSON.stringify(inputsOf(accepted.flatMap(({ concerns }) => concerns))),
    at: now,
  });
  return ownWork;
}

/** Passes each requirement that needs review and has had it. A rejection withdraws all approvals before it. */
export async function applyApprovals(
  context: Context,
  { id, space }: Pick<ProofTarget, "id"> & { space?: string },
  requirements: Requirement[],
): Promise<Requirement[]> {
  if (!requirements.some(({ state }) => state === "needs-review")) return requirements;
  const ofTask = context.db.selectFrom("reviews").selectAll().where("task_id", "=", id).orderBy("id");
  const reviews = id === null ? [] : await ofTask.execute();
  const approvals = reviews
    .slice(reviews.findLastIndex(({ decision }) => decision === "rejected") + 1)
    .map((review) => ({ ...review, inputs: JSON.parse(review.inputs) as Inputs }));
  const settle = (concern: Concern): Concern => {
    const approval = decidingReceipt(approvals, inputsOf([concern]));
    return { ...concern, approved_by: approval ? approverOf(approval) : null };
  };
  const settled = requirements.map(async (requirement) =>
    requirement.state === "needs-review"
      ? withApprovals(
          requirement,
          await withSharedApprovals(context, requirement.concerns.map(settle), { task: id, space }),
        )
      : requirement,
  );
  return Promise.all(settled);
}
