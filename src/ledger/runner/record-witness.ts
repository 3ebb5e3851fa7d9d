import * as z from "zod/mini";
import type { WitnessFacts } from "../../core/measurement/witness-facts.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { isRunner } from "../../core/operation/roles.ts";
import { isHandedOff } from "../../core/task/task.ts";
import type { Verdict } from "../../core/verdict/verdict.ts";
import { notAllowed } from "../access/permissions.ts";
import { isWritable } from "../access/write-access.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";
import { type Finding, saveEarlyWitness, saveWitness } from "../witness/witness.ts";
import { judgeAgain } from "../workflow/judge-again.ts";
import { type Match, matchHandoffs } from "./match.ts";

export interface Witnessed {
  id: string;
  verdict: Verdict;
}

export const recordWitness = defineOperation({
  summary: "Record what a runner's checks showed, for the handoffs whose content they judged",
  effect: "write",
  isForRunners: true,
  input: () => z.strictObject({}),
  async handler(context, _, measured: WitnessFacts | undefined): Promise<{ items: Witnessed[] }> {
    if (!isRunner(context.token?.roles))
      throw notAllowed("Only a runner is a witness.", "Make its token with: vouch token create ci --role runner");
    const { of, ...finding } = requireMeasured(measured);
    if (finding.checks.length === 0) return { items: [] };
    if ("tree" in of && of.tree !== null) await saveEarlyWitness(context, actorKey(context.caller), of.tree, finding);
    const matches = "tree" in of ? await matchHandoffs(context, of) : await stillCurrent(context, of.handoffs);
    const items: Witnessed[] = [];
    for (const match of matches) items.push(...(await witness(context, match, finding)));
    return { items };
  },
});

async function stillCurrent(
  context: Context,
  handoffs: readonly { task: string; handoff: number }[],
): Promise<Match[]> {
  const matches: Match[] = [];
  for (const { task: ref, handoff } of handoffs) {
    const task = await loadTask(context, ref);
    if (isHandedOff(task.status) && (await latestHandoff(context, task))?.id === handoff)
      matches.push({ task: task.id, fit: "alone", paths: [] });
  }
  return matches;
}

async function witness(context: Context, { task: id, fit, paths }: Match, found: Finding): Promise<Witnessed[]> {
  const task = await loadTask(context, id);
  const handoff = await latestHandoff(context, task);
  const passed = found.checks.every((check) => check.passed);
  // Among other changes, a failure may be theirs. And other files do not overrule what the task's own have shown.
  const isTelling = fit === "exact" || ((passed || fit === "alone") && !handoff?.witness?.is_exact);
  if (!handoff || !isWritable(context, task.space)) return [];
  if (!isTelling) return handoff.witness ? [{ id: task.ref, verdict: task.verdict }] : [];
  const checks = found.checks.map((check) => ({
    ...check,
    concerns: check.concerns.filter(({ path }) => fit !== "among" || paths.includes(path ?? "")),
  }));
  const finding = { ...found, checks };
  await saveWitness(context, task, handoff, { actor: actorKey(context.caller), finding, is_exact: fit === "exact" });
  return [{ id: task.ref, verdict: ((await judgeAgain(context, task)) ?? task).verdict }];
}
