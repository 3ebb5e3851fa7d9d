import * as z from "zod/mini";
import { checkName, name } from "../../core/input/input-fields.ts";
import { runRef } from "../../core/input/refs.ts";
import type { Baseline, CodeLocation } from "../../core/measurement/kept-content.ts";
import type { RecheckFacts, RecheckFinding, Rerun, RerunEvidence } from "../../core/measurement/task-facts.ts";
import { actorKey, actorName } from "../../core/operation/caller.ts";
import { hasAllGuards } from "../../core/operation/protocol.ts";
import { isSuppliedCheck } from "../../core/task/task.ts";
import { uniqueConcerns } from "../../core/verdict/concern.ts";
import type { Declaration } from "../../core/verdict/declaration.ts";
import { checkAfterRun } from "../../core/verdict/requirement-states.ts";
import { withSharedCoverage } from "../../core/verdict/shared-coverage.ts";
import { hasValidPass, type Requirement, restsOnRuns, type Verdict } from "../../core/verdict/verdict.ts";
import { insert } from "../../store/store.ts";
import { joined, someOf } from "../../util/text/text.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { saveEvidence } from "../evidence/runs.ts";
import type { Notification } from "../notifications/notifications.ts";
import { notify } from "../notifications/notifications.ts";
import { judge, sinceHandoff } from "../proof/judge.ts";
import { approveStep } from "../requirements/builders.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { undismiss } from "../tasks/handoff-marks.ts";
import { type Handoff, latestHandoff, wholeLatestHandoff } from "../tasks/handoff-record.ts";
import { loadTask, pinOf, requireStatus, type Task, withClaims } from "../tasks/tasks.ts";
import { recheckWork, requireCitedFiles } from "./follow-work.ts";

export interface RecheckedCheck {
  name: string;
  /** Whether it stands as passed, so that another pass would change nothing. */
  held: boolean;
  /** The ids of the concerns about its pass at the handoff. Null if it had no pass then. */
  concerns_at_handoff: string[] | null;
  /** The tests with which it has regressed. It is empty if they had no names, and null if it has not regressed. */
  regressed_with: string[] | null;
  pinned: Declaration | null;
}

/** A done task, as checkout code needs it in order to recheck it. */
export interface RecheckSubject {
  task: string;
  handoff: number;
  code: CodeLocation | null;
  baseline: Baseline | null;
  checks: RecheckedCheck[];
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
  /** The failures that are not this task's, and keep one of its checks from passing. */
  waits_on: string[];
}

/**
 * The checks that Vouch supplies are not run again, since they are about the task's own change, which later ones do not
 * affect.
 */
const isRerun = (requirement: Requirement) => restsOnRuns(requirement) && !isSuppliedCheck(requirement.name);

const lacksCoverage = ({ requirements }: Handoff) => !requirements.filter(isRerun).every(hasValidPass);

const passAtHandoff = ({ requirements }: Handoff, check: string) =>
  requirements.find((then) => isRerun(then) && then.name === check && hasValidPass(then));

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
      .where((task) => task.or([task("checks", "!=", "[]"), task("has_work", "=", 1)]))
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
        .map(
          (current): RecheckedCheck => ({
            name: current.name,
            held: isSettled(task, current, input.clean ?? false),
            concerns_at_handoff: passAtHandoff(handoff, current.name)?.concerns.map(({ id }) => id) ?? null,
            regressed_with: current.state === "failed" ? (current.run?.tests?.failures ?? []) : null,
            pinned: pinOf(task, current.name) ?? null,
          }),
        );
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
  isForRunners: true,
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
      protocol: context.protocol,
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
    const found = await Promise.all(
      findings.map(async (finding) => [await loadTask(context, finding.task), finding] as const),
    );
    await requireCitedFiles(
      context,
      found.map(([task]) => task),
    );
    for (const [task, finding] of found) {
      const handoff = await latestHandoff(context, task);
      // The task may have been rejected while the checks ran.
      if (task.status !== "done" || handoff?.id !== finding.handoff) continue;
      const work = task.has_work ? await recheckWork(context, task, !clean && finding.absent === null) : undefined;
      const item = await apply(context, work?.task ?? task, handoff, finding, clean);
      const isWorse = work?.reason && item.outcome !== "regressed";
      items.push(isWorse ? { ...item, outcome: "regressed", reason: work.reason } : item);
    }
    return { items };
  },
});

const waitingOn = (failure: string) => `waits on a failure: ${failure}`;

async function apply(
  context: Context,
  task: Task,
  handoff: Handoff,
  { absent, reruns }: RecheckFinding,
  clean: boolean,
): Promise<Rechecked> {
  const others = reruns.flatMap((rerun) =>
    "blame" in rerun && rerun.blame?.is_own === false && rerun.blame.failure
      ? { reason: rerun.blame.failure, run: rerun.run }
      : [],
  );
  const waits_on = others.map(({ reason }) => reason);
  const tell = (outcome: RecheckOutcome, reason: string | null, { ref, title, verdict }: Task): Rechecked => ({
    id: ref,
    title,
    outcome,
    reason,
    verdict,
    waits_on,
  });
  if (absent !== null) return tell("not in this checkout", absent, task);
  // The handoff's own content has none of the others' changes, so a run on it says nothing about their failures.
  if (!clean && others.length + handoff.waits_on_failures.length > 0) {
    const stored = others.length > 0 ? JSON.stringify(others) : null;
    await context.db.updateTable("handoffs").set({ waits_on: stored }).where("id", "=", handoff.id).execute();
  }

  const current = sinceHandoff(task, handoff);
  const moved = new Map((task.rechecks ?? []).map((entry) => [entry.requirement.name, entry]));
  const failures: string[] = [];
  const problems = reruns.length === 0 && !task.has_work ? ["it has no checks to run"] : [];
  const judged = judgeReruns(task, handoff, reruns);
  for (const rerun of reruns) {
    const was = current.find((requirement) => restsOnRuns(requirement) && requirement.name === rerun.check);
    if (!was) continue;
    const then = passAtHandoff(handoff, rerun.check);
    const blame = "blame" in rerun ? rerun.blame : undefined;
    if (blame && !blame.is_own) {
      if (blame.is_mended && then && !moved.get(rerun.check)?.clean) moved.delete(rerun.check);
      else if (!hasValidPass(was))
        problems.push(`${rerun.check}: ${blame.failure ? waitingOn(blame.failure) : "it is flaky, so recheck again"}`);
      continue;
    }
    const effect = effectOf(task, was, judged.find(({ name }) => name === rerun.check) ?? was, rerun, clean);
    if (!effect) continue;
    if ("problem" in effect) problems.push(`${rerun.check}: ${effect.problem}`);
    else if (effect.state === "failed") {
      const reason = joined([effect.reason, blame?.failure], "; ");
      failures.push(`${rerun.check}: ${reason}`);
      // The first failure is kept, unless this one is on the handoff's own content.
      if (was.state !== "failed" || clean) moved.set(rerun.check, { requirement: { ...effect, reason }, clean });
    } else if (!then && !hasAllGuards(context.protocol))
      problems.push(`${rerun.check}: it passes, but to prove it takes the server's newer Vouch, so upgrade this one`);
    // A check that passes again with nothing new to review stands as it did at the handoff, with that run.
    else if (then && effect.concerns.every(({ id }) => then.concerns.some((known) => known.id === id)))
      moved.delete(rerun.check);
    else moved.set(rerun.check, { requirement: effect, clean });
  }

  const outcome = failures.length ? "regressed" : problems.length ? "unavailable" : "holds";
  const reason = someOf([failures, problems].find((found) => found.length > 0) ?? waits_on.map(waitingOn)) || null;
  const rechecks = [...moved.values()];
  if (JSON.stringify(rechecks) === JSON.stringify(task.rechecks ?? [])) return tell(outcome, reason, task);

  const { verdict } = await judge(context, { ...task, rechecks }, undefined);
  const event = await recordEvent(context, task.id, { type: "rechecked", outcome, reason, clean, verdict });
  if (outcome === "regressed") {
    await undismiss(context, handoff.id, "REGRESSED");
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
 * What each rerun says. Cautions and concerns are about the task's own change, so a check that had passed at the
 * handoff keeps the ones that it had then.
 */
function judgeReruns(task: Task, handoff: Handoff, reruns: readonly Rerun[]): Requirement[] {
  const judged = reruns.flatMap((rerun) => {
    if ("problem" in rerun) return [];
    const then = passAtHandoff(handoff, rerun.check);
    const kept = then && {
      cautions: then.cautions,
      concerns: uniqueConcerns([
        ...then.concerns.map((concern) => ({ ...concern, approved_by: null })),
        ...rerun.result.concerns.filter(({ raised }) => !raised),
      ]),
      coverage: lacksCoverage(handoff) ? rerun.result.coverage : undefined,
    };
    const result = { ...rerun.result, ...kept };
    const concerns = result.outcome === "passed" ? result.concerns : [];
    return checkAfterRun(rerun.check, { id: rerun.run, command: rerun.command, result }, concerns, approveStep(task));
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
