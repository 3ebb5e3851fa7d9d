import * as z from "zod/mini";
import { checkName, name } from "../../core/input/input-fields.ts";
import { runRef } from "../../core/input/refs.ts";
import type { Baseline, CodeLocation } from "../../core/measurement/kept-content.ts";
import type { RecheckFacts, RecheckFinding, Rerun, RerunEvidence } from "../../core/measurement/task-facts.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import { isSuppliedCheck } from "../../core/task/task.ts";
import { withSharedCoverage } from "../../core/verdict/shared-coverage.ts";
import { hasValidPass, type Requirement, restsOnRuns, type Verdict } from "../../core/verdict/verdict.ts";
import { insert } from "../../store/store.ts";
import { someOf } from "../../util/text/text.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { saveEvidence } from "../evidence/runs.ts";
import type { Notification } from "../notifications/notifications.ts";
import { notify } from "../notifications/notifications.ts";
import { judge, sinceHandoff } from "../proof/judge.ts";
import { judgeRun } from "../requirements/check-runs.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { type Handoff, latestHandoff, wholeLatestHandoff } from "../tasks/handoff-record.ts";
import { loadTask, requireStatus, type Task, withClaims } from "../tasks/tasks.ts";

/** A done task, as checkout code needs it in order to recheck it. */
export interface RecheckSubject {
  task: string;
  handoff: number;
  code: CodeLocation | null;
  baseline: Baseline | null;
  /** `held` is whether the check stands as passed, so that another pass would change nothing. */
  checks: { name: string; held: boolean }[];
  /** Whether a check had no pass at the handoff, so that what tests run of the change is still to be learnt. */
  lacks_coverage: boolean;
}

export type RecheckOutcome = "holds" | "regressed" | "not in this checkout" | "unavailable";

export interface Rechecked {
  id: string;
  title: string;
  outcome: RecheckOutcome;
  reason: string | null;
  verdict: Verdict;
}

/**
 * The checks that Vouch supplies are not run again, since they are about the task's own change, which later ones do not
 * affect.
 */
const isRerun = (requirement: Requirement) => restsOnRuns(requirement) && !isSuppliedCheck(requirement.name);

const lacksCoverage = ({ requirements }: Handoff) => !requirements.filter(isRerun).every(hasValidPass);

/**
 * Whether another pass would change nothing. A pass on the handoff's own content still replaces one on later content.
 */
function isSettled({ rechecks }: Task, current: Requirement, clean: boolean): boolean {
  return (
    hasValidPass(current) && !(clean && rechecks?.some((last) => last.requirement.name === current.name && !last.clean))
  );
}

export const recheckPlan = defineOperation({
  summary: "Say which done tasks there are to recheck, and with which checks",
  effect: "read",
  input: () => z.strictObject({ task: z.optional(name()), clean: z.optional(z.boolean()) }),
  async handler(context, input) {
    const done = visibleTasks(context)
      .selectAll()
      .where("status", "=", "done")
      .where("archived_at", "is", null)
      .where("checks", "!=", "[]")
      .orderBy("id");
    const tasks =
      input.task === undefined
        ? await withClaims(context, await done.execute())
        : [await loadTask(context, input.task)];
    const subjects: RecheckSubject[] = [];
    for (const task of tasks) {
      requireStatus(task, ["done"], "rechecked");
      const handoff = await wholeLatestHandoff(context, task);
      if (!handoff) continue;
      const checks = sinceHandoff(task, handoff)
        .filter(isRerun)
        .map((requirement) => ({ name: requirement.name, held: isSettled(task, requirement, input.clean ?? false) }));
      subjects.push({
        task: task.ref,
        handoff: handoff.id,
        code: handoff.code,
        baseline: task.baseline,
        checks,
        lacks_coverage: lacksCoverage(handoff),
      });
    }
    return { subjects };
  },
});

export const recordRerun = defineOperation({
  summary: "Record a run that serves a recheck, and belongs to no one task",
  effect: "write",
  input: () => z.strictObject({ check: checkName() }),
  async handler(context, { check }, measured: RerunEvidence | undefined) {
    const { command, inputs, ...evidence } = requireMeasured(measured);
    const { db, caller, now } = context;
    const id = await insert(db, "runs", {
      check_name: check,
      space: context.session.home,
      actor: actorKey(caller),
      command,
      inputs: JSON.stringify(inputs),
      started_at: now,
    });
    await saveEvidence(context, id, evidence);
    await recordEvent(context, null, { type: "ran", run: runRef(id), check, outcome: evidence.result.outcome });
    return { id: runRef(id) };
  },
});

export const recordRecheck = defineOperation({
  summary: "Apply what reruns showed to done tasks",
  effect: "write",
  input: () => z.strictObject({}),
  async handler(context, _, measured: RecheckFacts | undefined) {
    const { findings, clean } = requireMeasured(measured);
    const items: Rechecked[] = [];
    for (const finding of findings) {
      const task = await loadTask(context, finding.task);
      const handoff = await latestHandoff(context, task);
      // The task may have been rejected while the checks ran.
      if (task.status === "done" && handoff?.id === finding.handoff)
        items.push(await apply(context, task, handoff, finding, clean));
    }
    return { items };
  },
});

async function apply(
  context: Context,
  task: Task,
  handoff: Handoff,
  { absent, reruns }: RecheckFinding,
  clean: boolean,
): Promise<Rechecked> {
  const tell = (outcome: RecheckOutcome, reason: string | null, { ref, title, verdict }: Task): Rechecked => ({
    id: ref,
    title,
    outcome,
    reason,
    verdict,
  });
  if (absent !== null) return tell("not in this checkout", absent, task);

  const current = sinceHandoff(task, handoff);
  const moved = new Map((task.rechecks ?? []).map((entry) => [entry.requirement.name, entry]));
  const failures: string[] = [];
  const problems = reruns.length === 0 ? ["it has no checks to run"] : [];
  const judged = judgeReruns(task, handoff, reruns);
  for (const rerun of reruns) {
    const was = current.find((requirement) => restsOnRuns(requirement) && requirement.name === rerun.check);
    const effect = was && effectOf(task, was, judged.find(({ name }) => name === rerun.check) ?? was, rerun, clean);
    if (!effect) continue;
    if ("problem" in effect) problems.push(`${rerun.check}: ${effect.problem}`);
    else {
      if (effect.state === "failed") failures.push(`${rerun.check}: ${effect.reason}`);
      // The first failure is kept, unless this one is on the handoff's own content.
      if (effect.state !== "failed" || was.state !== "failed" || clean)
        moved.set(rerun.check, { requirement: effect, clean });
    }
  }

  const outcome = failures.length ? "regressed" : problems.length ? "unavailable" : "holds";
  const reason = someOf(failures.length ? failures : problems) || null;
  const rechecks = [...moved.values()];
  if (JSON.stringify(rechecks) === JSON.stringify(task.rechecks ?? [])) return tell(outcome, reason, task);

  const { verdict } = await judge(context, { ...task, rechecks }, undefined);
  const event = await recordEvent(context, task.id, { type: "rechecked", outcome, reason, clean, verdict });
  if (outcome === "regressed") {
    const notification: Omit<Notification, "to"> = {
      code: "REGRESSED",
      message: `${task.ref} regressed: ${reason}`,
      closer: `vouch reject ${task.ref} --reason "…"`,
    };
    await notify(
      context,
      { event, about: task },
      { ...notification, to: [actorName(task.creator)] },
      { ...notification, to: [handoff.by], closer: undefined },
    );
  }
  return tell(outcome, reason, await saveTask(context, task, { rechecks, verdict }));
}

/**
 * What each rerun says. Cautions, raised or not, are about the task's own change, so a check that had passed at the
 * handoff keeps the ones that it had then.
 */
function judgeReruns(task: Task, handoff: Handoff, reruns: readonly Rerun[]): Requirement[] {
  const judged = reruns.flatMap((rerun) => {
    if ("problem" in rerun) return [];
    const then = handoff.requirements.filter(isRerun).find(({ name }) => name === rerun.check);
    if (!then || !hasValidPass(then)) return judgeRun(task, rerun);
    const { concerns, coverage } = rerun.result;
    const kept = {
      cautions: then.cautions,
      concerns: [...concerns.filter(({ raised }) => !raised), ...then.concerns.filter(({ raised }) => raised)],
      coverage: lacksCoverage(handoff) ? coverage : undefined,
    };
    return judgeRun(task, { ...rerun, result: { ...rerun.result, ...kept } });
  });
  return withSharedCoverage(judged);
}

/** The requirement after a rerun, or a problem that leaves it as it is. Undefined where the rerun changes nothing. */
function effectOf(
  task: Task,
  was: Requirement,
  now: Requirement,
  rerun: Rerun,
  clean: boolean,
): Requirement | { problem: string } | undefined {
  if ("problem" in rerun) return { problem: rerun.problem };
  if (now.state === "failed") return now;
  if (!hasValidPass(now)) return { problem: now.reason ?? now.state };
  const failedClean = task.rechecks?.some((last) => last.requirement.name === was.name && last.clean);
  if (!isSettled(task, was, clean))
    return clean || !failedClean
      ? now
      : { problem: `it passes here, but failed on the handoff's own content. See: vouch recheck ${task.ref} --clean` };
  const unknown = rerun.result.concerns.find(({ id }) => !was.concerns.some((known) => known.id === id));
  return unknown && { problem: unknown.message };
}
