// Approves what a name stands for: a task, a branch, or the working tree.

import { VouchError } from "../../core/errors/errors.ts";
import { tryRef } from "../../core/input/refs.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Trail } from "../../core/task/trail.ts";
import { type Concern, describeConcern } from "../../core/verdict/concern.ts";
import type { ApprovedHandoffs } from "../../ledger/review/approve-several.ts";
import { someOf } from "../../util/text/text.ts";
import { Branches } from "../base/integration.ts";
import { openAlterations } from "../change/change.ts";
import { approveTask } from "../facts/measure-task.ts";
import { alterationsOfTask } from "../facts/task-alterations.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { concernsOf, impliedJobs, jobsOf, mutationJob, reviewKeyOf, settled, versionOf } from "./findings.ts";
import { openProposal } from "./proposal.ts";
import { atHead, concernsOfRun, provesProposal, storedRun } from "./proposal-runs.ts";
import { revisionNamed } from "./revisions.ts";

interface Approving {
  target?: string | undefined;
  others?: string[] | undefined;
  base?: string | undefined;
  message?: string | undefined;
  if_key?: string | undefined;
  trail?: Trail | undefined;
}

export interface ApprovedChange {
  /** The task, the branch, or null for the working tree. */
  target: string | null;
  /** The concerns that had no approval before. */
  approved: Concern[];
  /** The tasks that this has settled, since they carry the same lines. */
  tasks: string[];
}

export async function approveChange(
  workspace: Workspace,
  input: Approving,
): Promise<Reply<ApprovedChange> | Awaited<ReturnType<typeof approveTask>> | Reply<ApprovedHandoffs>> {
  const { target, others = [], base, ...rest } = input;
  if (others.length > 0) return approveSeveral(workspace, input);
  if (target === undefined || (await namesRevision(workspace, target))) return approveProposal(workspace, input);
  if (base !== undefined)
    throw new VouchError("invalid_input", "A task has its own base.", `Leave it out: vouch approve ${target}`);
  return approveTask(workspace, { ...rest, task: target }).catch(async (error: unknown) => {
    const isEarly = error instanceof VouchError && error.code === "wrong_status" && rest.if_key === undefined;
    const approved = isEarly && workspace.caller.kind === "person" && (await approveAhead(workspace, target, rest));
    if (approved && approved.approved.length > 0) return approved;
    throw error;
  });
}

function approveSeveral({ ledger }: Workspace, { target, others = [], base, if_key, ...rest }: Approving) {
  if (base !== undefined || if_key !== undefined)
    throw new VouchError(
      "invalid_input",
      "A base or a key is for one task or branch.",
      "Leave it out. Each task is bound to what you were last shown of it.",
    );
  return ledger.call("approve_handoffs", { ...rest, tasks: [target ?? [], others].flat() });
}

/** A task's id comes first. An id from another tracker could be any word, so that comes last. */
export async function namesRevision({ checkout, env }: Workspace, target: string): Promise<boolean> {
  if (!checkout?.repository || (tryRef(target) && !/^\d{7,}$/.test(target))) return false;
  const call = { cwd: checkout.root, env };
  return target.includes("/") || (await revisionNamed(target, await Branches.of(call), call)) !== null;
}

/**
 * Before a task is up for review, only what was altered before its start can be approved. The holder's own edits have
 * not been shown to anybody yet.
 */
async function approveAhead(workspace: Workspace, ref: string, { message }: Approving) {
  if (!workspace.checkout?.repository) return undefined;
  const plan = await workspace.ledger.call("proof_plan", { task: ref, task_only: true });
  if (plan.baseline === null) return { ...(await approveProposal(workspace, { message })), target: plan.task };
  const found = await alterationsOfTask(workspace, plan);
  const concerns = found?.checks.flatMap((check) => check.concerns.filter(({ inherited }) => inherited)) ?? [];
  const reply = await workspace.ledger.call(
    "approve_concerns",
    { subject: plan.task, message },
    { measured: { concerns } },
  );
  return { ...reply, target: plan.task };
}

/** It starts none of the change's code. What only a run can show is taken from the last `check` of the same content. */
async function approveProposal(workspace: Workspace, input: Approving): Promise<Reply<ApprovedChange>> {
  const { target, base, message, if_key } = input;
  const proposal = await openProposal(workspace, { ref: target, base, no_run: true });
  const [jobs, open] = [jobsOf(workspace, proposal), await openAlterations(proposal.change)];
  const found: Concern[] = [];
  for (const job of [...jobs, ...impliedJobs(workspace, proposal, jobs)])
    found.push(...(await concernsOf(proposal, job, open)).concerns);
  if (proposal.change.ledger && jobs.length > 0)
    await atHead(workspace, proposal, async (place) => {
      for (const job of [...jobs, mutationJob(workspace, proposal)]) {
        const stored = await storedRun(proposal, place, job);
        if (stored && provesProposal(stored, proposal)) found.push(...concernsOfRun(stored.result));
      }
    });

  const subject = target ?? "the working tree";
  const current = await settled(proposal, found);
  if (if_key !== undefined && if_key !== reviewKeyOf(current)) {
    const waiting = current.filter(({ approved_by }) => approved_by === null).map(describeConcern);
    const problem = `What ${subject} puts up for review has changed since you looked: ${someOf(waiting) || "nothing waits"}.`;
    throw new VouchError("conflict", problem, "Check it again, and then approve.");
  }
  const measured = { concerns: found, content: versionOf(proposal) };
  return {
    ...(await workspace.ledger.call("approve_concerns", { subject, message }, { measured })),
    target: target ?? null,
  };
}
