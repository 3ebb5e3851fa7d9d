import * as z from "zod/mini";
import type { WitnessFacts } from "../../core/measurement/witness-facts.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { isRunner } from "../../core/operation/roles.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { awaitsWitness, type Verdict } from "../../core/verdict/verdict.ts";
import { someOf } from "../../util/text/text.ts";
import { notAllowed } from "../access/permissions.ts";
import { isWritable } from "../access/write-access.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { notify } from "../notifications/notifications.ts";
import { type Handoff, latestHandoff } from "../tasks/handoff-record.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";
import { type Finding, saveEarlyWitness, saveWitness } from "../witness/witness.ts";
import { judgeAgain } from "../workflow/judge-again.ts";
import { type Match, matchHandoffs } from "./match.ts";

export interface Witnessed {
  id: string;
  verdict: Verdict;
}

/** A task whose change the commit has in part or whole, and for which the run says nothing. */
export interface Missed {
  id: string;
  reason: string;
}

export const recordWitness = defineOperation({
  summary: "Record what a runner's checks showed, for the handoffs whose content they judged",
  effect: "write",
  isForRunners: true,
  input: () => z.strictObject({}),
  async handler(context, _, measured: WitnessFacts | undefined): Promise<{ items: Witnessed[]; missed: Missed[] }> {
    if (!isRunner(context.token?.roles))
      throw notAllowed("Only a runner is a witness.", "Make its token with: vouch token create ci --role runner");
    const { of, ...finding } = requireMeasured(measured);
    if (finding.checks.length === 0) return { items: [], missed: [] };
    if ("tree" in of && of.tree !== null) await saveEarlyWitness(context, actorKey(context.caller), of.tree, finding);
    const matches = "tree" in of ? await matchHandoffs(context, of) : await stillCurrent(context, of.handoffs);
    const subjects: Subject[] = [];
    for (const match of matches) {
      const task = await loadTask(context, match.task);
      const handoff = await latestHandoff(context, task);
      if (handoff && isWritable(context, task.space)) subjects.push({ ...match, task, handoff });
    }
    const [items, missed]: [Witnessed[], Missed[]] = [[], []];
    for (const subject of subjects) {
      const { task } = subject;
      const reason = whyUntelling(subject, finding);
      if (reason === undefined) items.push(await witness(context, subject, finding));
      else if (!task.landings) {
        missed.push({ id: task.ref, reason });
        await tellHolder(context, subject, finding, reason);
      }
    }
    return { items, missed };
  },
});

interface Subject extends Omit<Match, "task"> {
  task: Task;
  handoff: Handoff;
}

async function stillCurrent(
  context: Context,
  handoffs: readonly { task: string; handoff: number }[],
): Promise<Match[]> {
  const matches: Match[] = [];
  for (const { task: ref, handoff } of handoffs) {
    const task = await loadTask(context, ref);
    if (isHandedOff(task.status) && (await latestHandoff(context, task))?.id === handoff)
      matches.push({ task: task.id, fit: "alone", lacking: [] });
  }
  return matches;
}

function whyUntelling({ fit, lacking, handoff }: Subject, { checks }: Finding): string | undefined {
  if (fit === undefined) return `the commit does not have ${someOf(lacking)} as it was handed off`;
  if (fit === "exact") return undefined;
  if (handoff.witness?.is_exact)
    return `the run on its very files, at ${handoff.witness.commit.slice(0, 7)}, has decided`;
  const failed = checks.filter(({ passed }) => !passed);
  if (failed.length > 0 && failed.every(({ fails_at_base }) => fails_at_base)) return "the base fails in the same way";
  if (fit === "alone") return undefined;
  if (failed.length > 0) return "the failure may be another change's";
  return handoff.witness?.passed === false ? "its change has failed by itself, and this commit has more" : undefined;
}

/** A holder whose task waits for a witness must learn why a run was none. */
async function tellHolder(context: Context, { task, handoff }: Subject, { commit }: Finding, reason: string) {
  if (handoff.witness || !handoff.requirements.some(awaitsWitness)) return;
  const event = await recordEvent(context, task.id, { type: "not_witnessed", commit, reason });
  const message = `The run of ${context.caller.name} on ${commit.slice(0, 7)} does not count for ${task.ref}: ${reason}.`;
  await notify(context, { event, about: task }, { to: [handoff.by], code: "NOT_WITNESSED", message });
}

/** The pass may rest on any concern of the commit, so the task gets them all. */
async function witness(context: Context, { task, handoff, fit }: Subject, finding: Finding): Promise<Witnessed> {
  await saveWitness(context, task, handoff, { actor: actorKey(context.caller), finding, is_exact: fit === "exact" });
  return { id: task.ref, verdict: ((await judgeAgain(context, task)) ?? task).verdict };
}
