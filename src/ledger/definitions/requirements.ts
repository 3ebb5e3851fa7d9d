import { SCOPE_REQUIREMENT } from "../../core/definition.ts";
import type { Measurement } from "../../core/measurement.ts";
import { someOf } from "../../core/text.ts";
import type { Requirement } from "../../core/verdict.ts";
import { unjudged } from "../proof/check.ts";
import type { Task } from "../tasks/task.ts";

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
    const reason = `undo the change to ${someOf(outside.paths, outside.total)}, which is outside ${someOf(scope ?? []) || "its empty scope"}`;
    return { ...judged("scope", SCOPE_REQUIREMENT, "failed", reason), changed: outside.paths };
  }

  function judgeOutput(path: string): Requirement {
    const name = `output ${path}`;
    if (!measurement?.outputs) return unmeasured("output", name);
    return measurement.outputs.includes(path)
      ? judged("output", name, "passed", null)
      : judged("output", name, "missing", "it does not exist");
  }

  return [...(scope ? [judgeScope()] : []), ...outputs.map(judgeOutput)];
}
