import { LIMITS } from "../../core/input/limits.ts";
import type { CodeLocation, Measurement } from "../../core/measurement/measurement.ts";
import { SCOPE_REQUIREMENT } from "../../core/task/definition.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { someOf } from "../../util/text/text.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import type { Task } from "../tasks/tasks.ts";
import { unjudged } from "./check-runs.ts";

/** What a task's definition asks of its files. Neither has a receipt: each look measures them again. */
export function judgeTerms(task: Task, measurement: Measurement | undefined): Requirement[] {
  if (!task.terms) return [];
  const { scope, outputs } = task.terms;
  const look = `vouch ${task.started_at === null ? "start" : "status"} ${task.ref}`;
  const judged = (kind: Requirement["kind"], name: string, state: Requirement["state"], reason: string | null) => ({
    ...unjudged(name, state, reason ?? ""),
    kind,
    reason,
    next: state === "passed" ? null : look,
  });
  const unmeasured = (kind: Requirement["kind"], name: string, why = "there is no checkout to measure it in") =>
    task.started_at === null
      ? judged(kind, name, "missing", "not started yet")
      : judged(kind, name, "unavailable", why);

  function judgeScope(): Requirement {
    const outside = measurement?.outside_scope;
    if (outside === null)
      return unmeasured("scope", SCOPE_REQUIREMENT, "what the task started from is not on this machine");
    if (!outside) return unmeasured("scope", SCOPE_REQUIREMENT);
    if (outside.total === 0) return judged("scope", SCOPE_REQUIREMENT, "passed", null);
    const reason = `${someOf(outside.paths, outside.total)} changed, outside ${someOf(scope ?? []) || "its empty scope"}`;
    const next = `undo what you changed there, or else: vouch block ${task.ref} --reason "…"`;
    return { ...judged("scope", SCOPE_REQUIREMENT, "failed", reason), changed: outside.paths, next };
  }

  function judgeOutput(path: string): Requirement {
    const name = `output ${path}`;
    if (!measurement?.outputs) return unmeasured("output", name);
    return measurement.outputs.includes(path)
      ? judged("output", name, "passed", null)
      : { ...judged("output", name, "missing", "it does not exist"), next: `write ${path}, then: ${look}` };
  }

  return [...(scope ? [judgeScope()] : []), ...outputs.map(judgeOutput)];
}

/** A dependency that is merged in, or a task that was done in the same checkout meanwhile, is not this one's doing. */
export async function handedOffBeside(context: Context, task: Task): Promise<CodeLocation[]> {
  const rows = await visibleTasks(context)
    .innerJoin("handoffs", "handoffs.task_id", "tasks.id")
    .select("body")
    .where("task_id", "!=", task.id)
    .where("at", ">=", task.started_at ?? context.now)
    .orderBy("handoffs.id", "desc")
    .limit(LIMITS.handoffsBeside)
    .execute();
  return rows.flatMap((row) => handoffBody(row).code ?? []);
}
