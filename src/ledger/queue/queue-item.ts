// What the queue says of each handoff: why it is there, how big it is, and what settles it.

import { describeObstacle } from "../../core/task/obstacle.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { describeCaution } from "../../core/verdict/caution.ts";
import type { Size } from "../../core/verdict/change-size.ts";
import { QUEUE_WORDS, type QueueCode } from "../../core/verdict/queue-codes.ts";
import { awaitsOthers, isUnmet, type Requirement, type RequirementState } from "../../core/verdict/verdict.ts";
import { describeOutdated } from "../../core/work/work-summary.ts";
import { clip, joined } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import type { Item } from "../notifications/items.ts";
import { failuresIn, staleFindingsOf } from "../proof/findings.ts";
import { type Judgement, judge, reviewKeyOf } from "../proof/judge.ts";
import { changedSourcesOf } from "../read/read-task.ts";
import { type Handoff, latestHandoff } from "../tasks/handoff-record.ts";
import { isBriefWithheld } from "../tasks/policies.ts";
import { isRegressed, type Task } from "../tasks/tasks.ts";
import type { ChangedSource } from "../work/checks/changed-sources.ts";

export interface QueueItem extends Item {
  code: QueueCode;
  title: string;
  /** Who handed it off. */
  by: string;
  reason: string;
  /** Null where it was handed off without a checkout. */
  size: Size | null;
  cautions: number;
  /** What `if_key` takes, so that a decision is about this and nothing newer. */
  review_key: string;
}

/** A queued task, with all that was read to describe it. */
export interface Described {
  item: QueueItem;
  handoff: Handoff;
  judgement: Judgement;
  changed_sources: ChangedSource[];
  stale_findings: string[];
}

const PART_LENGTH = 160;

/** Each of these texts may have commas of its own. */
function firstOf(texts: readonly string[], shown: number): string {
  const head = texts.slice(0, shown).map((text) => clip(text, PART_LENGTH));
  return joined([...head, texts.length > shown && `and ${texts.length - shown} more`], "; ");
}

const describeRequirement = ({ name, state, reason, run }: Requirement) =>
  `${name}: ${reason ?? state}${state === "failed" ? failuresIn(run?.tests, reason) : ""}`;

const inStates = (requirements: readonly Requirement[], ...states: RequirementState[]) =>
  firstOf(requirements.filter(({ state }) => states.includes(state)).map(describeRequirement), 2);

function reasonFor(
  code: QueueCode,
  task: Task,
  { waiver, witness }: Handoff,
  { requirements, cautions, outdated }: Judgement,
): string {
  switch (code) {
    case "DISAGREEMENT":
      return witness?.disagreement ?? "";
    case "REGRESSED":
    case "FAILING":
      return inStates(requirements, "failed");
    case "OUTDATED":
      return outdated ? describeOutdated(outdated) : "a file that it cites differed at its last recheck";
    case "UNVERIFIED":
      return inStates(requirements, "stale", "missing", "unavailable") || "it has no checks or criteria";
    case "WAIVED":
      return joined(
        [`its proof was waived by ${waiver?.by}: ${waiver?.reason}`, inStates(requirements, "needs-review")],
        "; ",
      );
    case "REVIEW":
      return inStates(requirements, "needs-review") || "it waits for an approval";
    case "LANDING_REFUSED":
      return task.landing_refusal ? `it ${describeObstacle(task.landing_refusal)}` : "";
    case "CAUTIONS":
      return firstOf(cautions.map(describeCaution), 1);
  }
}

/** Whether an approval leaves nothing open: no proof is lacking, or else that is waived. */
export const isSettledByApproval = ({ waiver }: Handoff, { requirements }: Judgement): boolean =>
  waiver !== null || !requirements.some((requirement) => isUnmet(requirement) || awaitsOthers(requirement));

/** Whether to offer an approval. An archived task is restored first, and no approval mends a regression. */
export const isApprovable = (task: Task, handoff: Handoff | null, judgement: Judgement): boolean =>
  handoff !== null &&
  judgement.judged.from === "handoff" &&
  task.archived_at === null &&
  !isRegressed(task) &&
  isSettledByApproval(handoff, judgement);

function stepFor(code: QueueCode, { ref, status, archived_at }: Task, { requirements, outdated }: Judgement): string {
  if (archived_at !== null) return `vouch archive ${ref} --undo`;
  const reject = `vouch reject ${ref} --reason "…"`;
  if (!isHandedOff(status)) return status === "failed" ? `vouch retry ${ref}` : `vouch ack ${ref}`;
  if (code === "DISAGREEMENT" || code === "REGRESSED" || code === "FAILING") return reject;
  if (code === "OUTDATED") return outdated ? reject : `vouch recheck ${ref}`;
  const lacking = code === "UNVERIFIED" && (requirements.find(isUnmet) ?? requirements.find(awaitsOthers));
  if (!lacking) return `vouch approve ${ref}`;
  // Only a done task can be rechecked.
  return status === "done" || awaitsOthers(lacking) ? (lacking.next ?? reject) : reject;
}

export async function describeQueued(context: Context, task: Task, code: QueueCode): Promise<Described> {
  const [handoff, judgement] = [(await latestHandoff(context, task)) as Handoff, await judge(context, task, undefined)];
  const changed_sources = await changedSourcesOf(context, task, judgement);
  const isWithheld = await isBriefWithheld(context, task);
  const stale_findings = isWithheld ? [] : await staleFindingsOf(context, task, handoff, judgement);
  const why = clip(reasonFor(code, task, handoff, judgement), 2 * PART_LENGTH + 20);
  const reason = isWithheld ? "start it to see why" : joined([why, firstOf(stale_findings, 1)], "; ");
  const { code: kept } = handoff;
  const item: QueueItem = {
    id: task.ref,
    code,
    message: `${task.ref} ${QUEUE_WORDS[code]}: ${reason}`,
    space: task.space,
    task: task.ref,
    at: handoff.at,
    next: stepFor(code, task, judgement),
    title: task.title,
    by: handoff.by,
    reason,
    size: kept && { files: kept.changes_total, added: kept.added ?? null, removed: kept.removed ?? null },
    cautions: handoff.cautions.length,
    review_key: await reviewKeyOf(judgement),
  };
  return { item, handoff, judgement, changed_sources, stale_findings };
}

export const isQueueItem = (item: Item): item is QueueItem => "review_key" in item;
