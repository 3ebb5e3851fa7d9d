import { isoTime } from "../../core/duration.ts";
import type { Measurement, Place } from "../../core/measurement.ts";
import { isHandedOff } from "../../core/task.ts";
import { type Requirement, type Verdict, verdictOf } from "../../core/verdict.ts";
import type { Context } from "../context.ts";
import { heldTasks } from "../tasks/claims.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import type { Task } from "../tasks/task.ts";
import { applyApprovals } from "./approvals.ts";
import { judgeCheck } from "./check.ts";
import { runsOf } from "./runs.ts";

export interface Judgement {
  verdict: Verdict;
  requirements: Requirement[];
  /** What the verdict rests on: a checkout measured just now, the holder's last report, the handoff, or the ledger alone. */
  judged: { from: "checkout" | "report" | "handoff" | "ledger"; place: Place | null; at: string };
  /** What a pass says nothing about. */
  not_covered: string[];
}

/** The verdict of a task whose checks have no run that counts. */
export function verdictBeforeProof({ checks, criteria }: Pick<Task, "checks" | "criteria">): Verdict {
  return verdictOf([
    ...(checks ?? []).map(() => ({ state: "missing" as const })),
    ...criteria.map(() => ({ state: "needs-review" as const })),
  ]);
}

/** Judges a task by the best evidence there is. Once it is handed off, no checkout has a say. */
export async function judge(context: Context, task: Task, measurement: Measurement | undefined): Promise<Judgement> {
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
  });
  const handoff = isHandedOff(task.status) && (await latestHandoff(context, task));
  if (handoff) {
    const reopen = `vouch reject ${task.ref} --reason "…"`;
    const frozen = handoff.requirements.map((was) =>
      was.state === "passed" || was.state === "needs-review" ? was : { ...was, next: reopen },
    );
    return from("handoff", handoff.code, handoff.at, await applyApprovals(context, task, frozen), handoff.not_covered);
  }
  if (!measurement && task.report) {
    return from(
      "report",
      task.report.place,
      isoTime(task.report.at),
      await applyApprovals(context, task, task.report.requirements),
    );
  }
  const requirements = await judgeCheckout(context, task, measurement);
  return from(
    measurement ? "checkout" : "ledger",
    measurement?.place ?? null,
    isoTime(context.now),
    requirements,
    measurement?.not_covered,
  );
}

/** The task's requirements against one checkout. Without one, no run can count. */
export async function judgeCheckout(
  context: Context,
  task: Task,
  measurement: Measurement | undefined,
): Promise<Requirement[]> {
  const runs = await runsOf(context, task);
  const approve = `vouch approve ${task.ref}`;
  const flag = task.claims.length > 0 ? await taskFlag(context, task) : undefined;
  const run = (check: string, declared: boolean) =>
    flag === undefined ? `vouch start ${task.ref}` : `vouch run ${check}${flag}${declared ? "" : " -- COMMAND"}`;

  const checks = (task.checks ?? []).map((name) =>
    judgeCheck({
      name,
      runs: runs.filter(({ check }) => check === name),
      pin: task.pins.find((pin) => pin.name === name),
      measured: measurement?.checks.find((check) => check.name === name),
      strict: context.settings["proof.binding"] === "strict",
      now: context.now,
      commands: { run, approve },
    }),
  );
  const criteria = task.criteria.map(
    (text, index): Requirement => ({
      name: `criterion ${index + 1}`,
      kind: "criterion",
      state: "needs-review",
      reason: text,
      changed: [],
      next: approve,
      run: null,
      subject: text,
    }),
  );
  return applyApprovals(context, task, [...checks, ...criteria]);
}

/** What a command needs in order to mean this task, where the caller holds others too. */
export async function taskFlag(context: Context, task: Task): Promise<string> {
  return (await heldTasks(context)).some(({ id }) => id !== task.id) ? ` --task ${task.ref}` : "";
}
