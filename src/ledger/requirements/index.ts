// The kinds of requirement that a task can have, and how each is judged.

import { WORK_CHECK } from "../../core/task/task.ts";
import { type Verdict, verdictOf } from "../../core/verdict/verdict.ts";
import { requiredChecks, type Task } from "../tasks/tasks.ts";

/** The verdict of a task whose checks have no run that counts. */
export function verdictBeforeProof(
  task: Pick<Task, "checks" | "reviews" | "criteria" | "regression" | "terms">,
): Verdict {
  return verdictOf([
    ...(task.terms?.scope || task.terms?.outputs.length ? [{ state: "missing" as const }] : []),
    ...[...requiredChecks(task), ...task.reviews].map(() => ({ state: "missing" as const })),
    ...(task.checks?.includes(WORK_CHECK) ? [{ state: "missing" as const }] : []),
    ...task.criteria.map(() => ({ state: "needs-review" as const })),
  ]);
}
