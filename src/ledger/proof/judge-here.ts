// Judges a task that has been handed off against a checkout, for `--here`. Nothing of it is stored.

import { isoTime } from "../../core/input/duration.ts";
import { runRef } from "../../core/input/refs.ts";
import type { MeasuredCheck, UnmeasuredCheck } from "../../core/measurement/measurement.ts";
import { isHandedOff, isSuppliedCheck } from "../../core/task/task.ts";
import { decidingReceipt } from "../../core/verdict/receipt.ts";
import { citeRun, requirementIn, STATE_OF_OUTCOME, withNext } from "../../core/verdict/requirement-states.ts";
import { describeResult } from "../../core/verdict/run-result.ts";
import { hasValidPass, isUnmet, type Requirement, restsOnRuns, verdictOf } from "../../core/verdict/verdict.ts";
import type { Context } from "../context/context.ts";
import { latestRunsOf, runsOf } from "../evidence/runs.ts";
import { watchedPaths } from "../evidence/watched-paths.ts";
import type { Measurement } from "../requirements/index.ts";
import type { Task } from "../tasks/tasks.ts";
import { type Judgement, judge, judgeCheckout } from "./judge.ts";

/** Like `judge`, but a measurement counts even after the handoff. */
export async function judgeHere(
  context: Context,
  task: Task,
  measurement: Measurement | undefined,
): Promise<Judgement> {
  const stored = await judge(context, task, measurement);
  if (!measurement || !isHandedOff(task.status) || stored.judged.from !== "handoff") return stored;
  const [anew, own, paths] = await Promise.all([
    judgeCheckout(context, task, { measurement }),
    runsOf(context, task),
    watchedPaths(context, task),
  ]);
  const requirements: Requirement[] = [];
  for (const was of stored.requirements) {
    const now = anew.find(({ kind, name }) => kind === was.kind && name === was.name);
    const measured = measurement.checks.find(({ name }) => name === was.name);
    // The scope and the checks that Vouch supplies are about the task's own change, which no checkout alters.
    if (!now || isSuppliedCheck(was.name) || !["check", "output", "review"].includes(was.kind)) requirements.push(was);
    else if (!restsOnRuns(was) || !measured) requirements.push(now);
    else {
      const hasPaths = paths.some(({ check_name }) => check_name === was.name);
      const isByPaths = hasPaths && (now.run === null || !own.some(({ check }) => check === was.name));
      const judged = isByPaths ? now : await judgeCheckHere(context, was, now, measured);
      requirements.push(
        isUnmet(judged) ? withNext(judged, { action: "run", text: `vouch recheck ${task.ref}` }) : judged,
      );
    }
  }
  const { machine, worktree } = measurement.place;
  return {
    ...stored,
    verdict: verdictOf(requirements),
    requirements,
    outdated: null,
    judged: { from: "checkout", place: { machine, worktree }, at: isoTime(context.now) },
    not_covered: measurement.not_covered,
  };
}

/** The latest run on this content decides, whoever it was for. `byOwnRuns` is what the task's own runs say. */
async function judgeCheckHere(
  context: Context,
  was: Requirement,
  byOwnRuns: Requirement,
  measured: MeasuredCheck | UnmeasuredCheck,
): Promise<Requirement> {
  if ("problem" in measured) return byOwnRuns;
  const { declaration, source } = measured.inputs;
  const runs = (await latestRunsOf(context, was.name, source)).filter(({ result }) => result !== null);
  const run = decidingReceipt(runs, { declaration, source });
  if (!run?.result || byOwnRuns.run?.id === runRef(run.id)) return byOwnRuns;

  const { result } = run;
  const cited = { run: citeRun(runRef(run.id), run.command, result) };
  const stale = (reason: string) => ({ ...requirementIn("stale", was, reason), ...cited });
  if (result.outcome !== "passed")
    return { ...requirementIn(STATE_OF_OUTCOME[result.outcome], was, describeResult(result)), ...cited };
  const installed = result.environment?.dependencies;
  if (installed && measured.dependencies && installed !== measured.dependencies)
    return stale("the installed dependencies changed since the run");
  if (measured.max_age_ms !== null && context.now - run.at > measured.max_age_ms)
    return stale("the run is older than its max_age");
  // Another's pass was not guarded for this task, so it confirms a verdict and raises none.
  if (hasValidPass(was)) return { ...was, ...cited };
  return hasValidPass(byOwnRuns) ? byOwnRuns : stale("it passed here, but not yet in a recheck of this task");
}
