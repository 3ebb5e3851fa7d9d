// What the last runs before a handoff found, and which of that still counts.

import { isoTime } from "../../core/input/duration.ts";
import { runRef } from "../../core/input/refs.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { Remark } from "../../core/task/remark.ts";
import { isHandedOff } from "../../core/task/task.ts";
import { type Caution, uniqueCautions } from "../../core/verdict/caution.ts";
import { type Concern, describeConcern, uniqueConcerns } from "../../core/verdict/concern.ts";
import { STATE_OF_OUTCOME } from "../../core/verdict/requirement-states.ts";
import type { TestCounts } from "../../core/verdict/run-evidence.ts";
import { describeResult } from "../../core/verdict/run-result.ts";
import { combineCoverage } from "../../core/verdict/shared-coverage.ts";
import { hasValidPass, type Requirement, restsOnRuns } from "../../core/verdict/verdict.ts";
import { someOf } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { type Run, runsOf } from "../evidence/runs.ts";
import type { Handoff } from "../tasks/handoff-record.ts";
import type { Task } from "../tasks/tasks.ts";
import { applyApprovals } from "./approvals.ts";
import { type Judgement, judge } from "./judge.ts";

/** Marks what was found by a run that does not speak for the content that was handed off. */
export interface AsOf {
  as_of?: {
    run: string;
    /** Whether the file may have changed since, so that the line's number may be another line's. */
    may_have_moved: boolean;
  };
}

export interface FailedRun {
  id: string;
  check: string;
  at: string;
  reason: string | null;
  tests: TestCounts | null;
}

export interface HandoffFindings {
  handoff: number;
  concerns: (Concern & AsOf)[];
  /** Without what the holder said, which the handoff has. */
  cautions: (Caution & AsOf)[];
  /** The changed lines that no test ran, as in "10-24, 31". */
  untested: { path: string; lines: string }[];
  /** Each check's last run before the handoff, if that failed. */
  failed_runs: FailedRun[];
  /** The latest rejection of an earlier handoff, if it had remarks. */
  earlier_remarks: { by: string; remarks: Remark[] } | null;
}

/** The requirements of a handoff, with the passes and approvals that it has had since. */
async function requirementsOf(context: Context, task: Task, handoff: Handoff): Promise<Requirement[]> {
  const then = await applyApprovals(context, task, handoff.requirements);
  if (!isHandedOff(task.status)) return then;
  const { requirements } = await judge(context, task, undefined);
  // A regression says nothing about the change's own lines, so what was found in them stands.
  return requirements.map((now, index) => (restsOnRuns(now) && !hasValidPass(now) ? (then[index] ?? now) : now));
}

function lastRun(requirement: Requirement, runs: readonly Run[], { at }: Handoff): Run | undefined {
  const own = runs.filter((run) => run.check === requirement.name && run.result && run.at <= Date.parse(at));
  return own.find(({ id }) => runRef(id) === requirement.run?.id) ?? own.at(-1);
}

const isOutdated = (requirement: Requirement) =>
  restsOnRuns(requirement) && (requirement.state === "stale" || requirement.state === "unavailable");

async function earlierRemarks({ db }: Context, task: Task, handoff: Handoff) {
  const rejection = await db
    .selectFrom("reviews")
    .select(["actor", "remarks"])
    .where("task_id", "=", task.id)
    .where("handoff_id", "<", handoff.id)
    .where("decision", "=", "rejected")
    .orderBy("id", "desc")
    .limit(1)
    .executeTakeFirst();
  return rejection?.remarks ? { by: actorName(rejection.actor), remarks: JSON.parse(rejection.remarks) } : null;
}

export async function findingsOf(context: Context, task: Task, handoff: Handoff): Promise<HandoffFindings> {
  const [requirements, runs] = [await requirementsOf(context, task, handoff), await runsOf(context, task)];
  const concerns: HandoffFindings["concerns"] = requirements.flatMap((requirement) => requirement.concerns);
  const cautions: HandoffFindings["cautions"] = [
    ...requirements.flatMap((requirement) => requirement.cautions ?? []),
    // Where the task requires a model's review, its findings are concerns instead.
    ...(isHandedOff(task.status) ? (await judge(context, task, undefined)).cautions : handoff.cautions).filter(
      ({ kind }) => kind === "model-finding",
    ),
  ];
  const failed_runs: FailedRun[] = [];
  const coverages = [];
  for (const requirement of requirements.filter(restsOnRuns)) {
    const run = lastRun(requirement, runs, handoff);
    if (!run?.result) continue;
    const [id, result, { changed }] = [runRef(run.id), run.result, requirement];
    if (STATE_OF_OUTCOME[result.outcome] === "failed" && !hasValidPass(requirement))
      failed_runs.push({
        id,
        check: run.check,
        at: isoTime(run.at),
        reason: describeResult(result),
        tests: result.tests,
      });
    if (!isOutdated(requirement)) {
      if (result.coverage && requirement.run?.id === id) coverages.push(result.coverage);
      continue;
    }
    const dated = <Found extends { path: string | null }>(found: Found): Found & AsOf => ({
      ...found,
      as_of: { run: id, may_have_moved: changed.length === 0 || changed.includes(found.path ?? "") },
    });
    concerns.push(...result.concerns.map(dated));
    cautions.push(...(result.cautions ?? []).map(dated));
  }
  return {
    handoff: handoff.id,
    concerns: uniqueConcerns(concerns),
    cautions: uniqueCautions(cautions),
    untested: combineCoverage(coverages).files.flatMap(({ path, missed }) => (missed ? { path, lines: missed } : [])),
    failed_runs,
    earlier_remarks: await earlierRemarks(context, task, handoff),
  };
}

/** Names the failing tests, unless `reason` has named them all. */
export function failuresIn(tests: TestCounts | null | undefined, reason?: string | null): string {
  const isSaid = tests?.failures.every((name) => reason?.includes(`; ${name} `)) ?? true;
  return !tests || isSaid ? "" : ` (${someOf(tests.failures, tests.failed, 2)})`;
}

/** The failures and concerns of runs that no longer count. An edit after a run must not hide them from a reviewer. */
export async function staleFindingsOf(
  context: Context,
  task: Task,
  handoff: Handoff,
  { judged, requirements }: Judgement,
) {
  const outdated = requirements.filter(isOutdated).map(({ name }) => name);
  if (judged.from !== "handoff" || outdated.length === 0) return [];
  const { failed_runs, concerns } = await findingsOf(context, task, handoff);
  return [
    ...failed_runs
      .filter(({ check }) => outdated.includes(check))
      .map(({ id, check, reason, tests }) => `as of ${id}, ${check}: ${reason ?? "failed"}${failuresIn(tests)}`),
    ...concerns.flatMap((concern) => (concern.as_of ? `as of ${concern.as_of.run}, ${describeConcern(concern)}` : [])),
  ];
}
