import { isoTime } from "../../core/input/duration.ts";
import type { Measurement, Place } from "../../core/measurement/measurement.ts";
import { usualEvidence } from "../../core/task/contract.ts";
import { isHandedOff, REGRESSION_CHECK, WORK_CHECK } from "../../core/task/task.ts";
import { type Requirement, type Verdict, verdictOf } from "../../core/verdict/verdict.ts";
import type { WorkSummary } from "../../core/work-findings.ts";
import type { Context } from "../context/context.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import { runsOf } from "../evidence/runs.ts";
import { watchedPaths } from "../evidence/watched-paths.ts";
import { judgePaths } from "../requirements/check-paths.ts";
import { judgeCheck } from "../requirements/check-runs.ts";
import { criteriaOf } from "../requirements/criterion.ts";
import { judgeReview } from "../requirements/review.ts";
import { judgeTerms } from "../requirements/scope.ts";
import { heldTasks } from "../tasks/claims.ts";
import { type Handoff, latestHandoff } from "../tasks/handoff-record.ts";
import { hasPinnedCommand, requiredChecks, type Task } from "../tasks/tasks.ts";
import type { JudgedWork } from "../work/checks/judge-work.ts";
import { applyApprovals } from "./approvals.ts";

export interface Judgement {
  verdict: Verdict;
  requirements: Requirement[];
  /** What the verdict rests on: a checkout measured just now, the holder's last report, the handoff, or the ledger alone. */
  judged: { from: "checkout" | "report" | "handoff" | "ledger"; place: Place | null; at: string };
  /** What a pass says nothing about. */
  not_covered: string[];
  /** The findings on its record and deliverable, which count only if it has the check `work`. */
  work: WorkSummary | null;
}

/** Judges a task by the best evidence there is. Once it is handed off, no checkout has a say. */
export async function judge(context: Context, task: Task, measurement: Measurement | undefined): Promise<Judgement> {
  const handoff = isHandedOff(task.status) && (await latestHandoff(context, task));
  const judged = handoff ? undefined : await workOf(context, task);
  const from = (
    source: Judgement["judged"]["from"],
    place: Place | null,
    at: string,
    requirements: Requirement[],
    not_covered: string[] = [],
  ) => ({
    verdict: verdictOf(requirements),
    requirements,
    judged: { from: source, place: place && { machine: place.machine, worktree: place.worktree }, at },
    not_covered,
    work: (handoff ? handoff.work : judged?.work) ?? null,
  });
  if (handoff) {
    const frozen = sinceHandoff(task, handoff).map((was) => ({ ...was, next: stepAfterHandoff(task, was) }));
    return from("handoff", handoff.code, handoff.at, await applyApprovals(context, task, frozen), handoff.not_covered);
  }
  if (!measurement && task.report) {
    // Work is in the ledger, so nobody has to go by a report of it.
    const reported = task.report.requirements.map((was) => (was.kind === "work" && judged ? judged.requirement : was));
    return from("report", task.report.place, isoTime(task.report.at), await applyApprovals(context, task, reported));
  }
  const requirements = await judgeCheckout(context, task, measurement, judged);
  return from(
    measurement ? "checkout" : "ledger",
    measurement?.place ?? null,
    isoTime(context.now),
    requirements,
    measurement?.not_covered,
  );
}

/** Loaded on use, since most tasks have no work, and judging it needs hashing. */
export async function workOf(context: Context, task: Task): Promise<JudgedWork | undefined> {
  if (!task.has_work && !task.checks?.includes(WORK_CHECK)) return undefined;
  return (await import("../work/checks/judge-work.ts")).judgeWork(context, task);
}

/** The handoff's requirements, as rechecks have left them. */
export function sinceHandoff(task: Task, handoff: Handoff): Requirement[] {
  return handoff.requirements.map(
    (was) => task.rechecks?.find(({ requirement }) => requirement.name === was.name)?.requirement ?? was,
  );
}

/** For a task that has been handed off, and can have no more runs of its own. */
function stepAfterHandoff(task: Task, { state, name, next }: Requirement): string | null {
  if (state === "passed" || state === "needs-review") return next;
  const isDeclared = hasPinnedCommand(task, name);
  const isClean = task.rechecks?.some(({ requirement, clean }) => clean && requirement.name === name);
  return isDeclared ? `vouch recheck ${task.ref}${isClean ? " --clean" : ""}` : `vouch reject ${task.ref} --reason "…"`;
}

/** The task's requirements against one checkout. Without one, no run can count. */
export async function judgeCheckout(
  context: Context,
  task: Task,
  measurement: Measurement | undefined,
  judged: JudgedWork | undefined,
): Promise<Requirement[]> {
  const flag = task.claims.length > 0 && requiredChecks(task).length > 0 ? await taskFlag(context, task) : undefined;
  const checks = await judgeChecks(context, task, measurement, flag);
  return applyApprovals(context, task, [
    ...checks,
    ...(judged && task.checks?.includes(WORK_CHECK) ? [judged.requirement] : []),
    ...task.reviews.map((review) => judgeReview(task, review, measurement)),
    ...judgeTerms(task, measurement),
    ...criteriaOf(task),
  ]);
}

/** `flag` is what the caller's commands need in order to mean `proof`. Undefined where it must be started first. */
export async function judgeChecks(
  context: Context,
  proof: ProofTarget,
  measurement: Measurement | undefined,
  flag: string | undefined,
): Promise<Requirement[]> {
  if (requiredChecks(proof).length === 0) return [];
  const [allRuns, allPaths] = await Promise.all([runsOf(context, proof), watchedPaths(context, proof)]);
  return requiredChecks(proof).map((name) => {
    const runs = allRuns.filter(({ check }) => check === name);
    const paths = allPaths.filter(({ check_name }) => check_name === name);
    const byPaths = paths.length > 0 && judgePaths(name, paths, measurement, flag ?? "");
    // A check that has both kinds of evidence needs both.
    if (byPaths && (byPaths.state !== "passed" || runs.length === 0)) return byPaths;
    return judgeCheck({
      task: proof,
      name,
      runs,
      measured: measurement?.checks.find((check) => check.name === name),
      strict: context.settings["proof.binding"] === "strict",
      now: context.now,
      runCommand(declared) {
        if (flag === undefined) return `vouch start ${proof.ref}`;
        if (name === REGRESSION_CHECK) return `vouch run --against-start${flag}`;
        const path = !declared && runs.length === 0 && proof.contract_id !== null && usualEvidence(name);
        return path
          ? `vouch verify ${name}${flag} --${path} PATH`
          : `vouch run ${name}${flag}${declared ? "" : " -- COMMAND"}`;
      },
    });
  });
}

/** What a command needs in order to mean this task, where the caller holds others too. */
export async function taskFlag(context: Context, task: Task): Promise<string> {
  return (await heldTasks(context)).some(({ id }) => id !== task.id) ? ` --task ${task.ref}` : "";
}

/** Names what an approval would settle now, so that a reviewer can approve what they read and nothing newer. */
export async function reviewKeyOf({ requirements, judged }: Judgement): Promise<string> {
  const open = requirements.flatMap(({ state, concerns }) =>
    state === "needs-review" ? concerns.map(({ id }) => id) : [],
  );
  // Loaded on use, since most commands hash nothing.
  const { sha256 } = await import("../../util/hash/hash.ts");
  return sha256(JSON.stringify([open.sort(), judged.from === "handoff" && judged.at])).slice(0, 12);
}
