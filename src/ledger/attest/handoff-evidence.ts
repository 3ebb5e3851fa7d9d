import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { isoTime } from "../../core/input/duration.ts";
import { taskId } from "../../core/input/input-fields.ts";
import type { KeptContent } from "../../core/measurement/kept-content.ts";
import { CLOSED_STATUSES, isHandedOff } from "../../core/task/task.ts";
import { hasValidPass, type Requirement, type Verdict, verdictOf } from "../../core/verdict/verdict.ts";
import { someOf } from "../../util/text/text.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { sourceOf } from "../evidence/runs.ts";
import { judge } from "../proof/judge.ts";
import { type Handoff, latestHandoff } from "../tasks/handoff-record.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";

/** What the ledger can say of the exact content that a task handed off. */
export interface HandoffEvidence extends Pick<Handoff, "waiver" | "not_covered"> {
  task: string;
  title: string;
  handed_off_by: string;
  handed_off_at: string;
  attested_at: string;
  /** It is never better than the task's verdict, and is worse where that rests on a pass on other content. */
  verdict: Verdict;
  requirements: Requirement[];
  content: KeptContent;
}

export const handoffEvidence = defineOperation({
  summary: "Say what holds of the content that a task handed off",
  effect: "read",
  input: () => z.strictObject({ task: taskId() }),
  async handler(context, input): Promise<HandoffEvidence> {
    const task = await loadTask(context, input.task);
    if (!isHandedOff(task.status)) {
      const hint = CLOSED_STATUSES.includes(task.status)
        ? `Bring it back with \`vouch start ${task.ref} --reason "…"\`, and hand it off.`
        : `Hand it off first: vouch done ${task.ref} -m "…"`;
      throw new VouchError("wrong_status", `${task.ref} is ${task.status}, so it has no handoff to attest.`, hint);
    }
    const handoff = await latestHandoff(context, task);
    if (!handoff?.code) {
      const hint = `Reopen it with \`vouch reject ${task.ref}\`, and hand it off from a git checkout.`;
      throw new VouchError(
        "not_proof",
        `${task.ref} was not finished in a checkout, so it has no content to attest.`,
        hint,
      );
    }
    const { branch, base, snapshot, commit, tree, omitted } = handoff.code;
    const requirements = await onOwnContent(context, task, snapshot);
    return {
      task: task.ref,
      title: task.title,
      verdict: verdictOf(requirements),
      handed_off_by: handoff.by,
      handed_off_at: handoff.at,
      attested_at: isoTime(context.now),
      waiver: handoff.waiver,
      not_covered: handoff.not_covered,
      requirements,
      content: { branch, base, snapshot, commit, tree, omitted },
    };
  },
});

/** A recheck may have passed on later content. That raises the task's verdict, but says nothing of the handoff's content. */
async function onOwnContent(context: Context, task: Task, snapshot: string): Promise<Requirement[]> {
  const { requirements } = await judge(context, task, undefined);
  const onOtherContent: Requirement[] = [];
  for (const { requirement, clean } of task.rechecks ?? [])
    if (!clean && hasValidPass(requirement) && (await sourceOf(context, requirement)) !== snapshot)
      onOtherContent.push(requirement);
  if (onOtherContent.length === 0) return requirements;

  const rechecks = (task.rechecks ?? []).filter(({ requirement }) => !onOtherContent.includes(requirement));
  const frozen = (await judge(context, { ...task, rechecks }, undefined)).requirements;
  const unproved = frozen.filter(({ state }, index) => state !== "passed" && state !== requirements[index]?.state);
  if (unproved.length > 0) {
    const message = `${someOf(unproved.map(({ name }) => name))} passed only on other content than the handoff's.`;
    context.tell("PASSED_ELSEWHERE", message, `vouch recheck ${task.ref} --clean`);
  }
  return requirements.map((current) => unproved.find(({ name }) => name === current.name) ?? current);
}
