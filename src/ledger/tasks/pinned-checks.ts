import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { commandChecks, type PinnedCheck, type Task } from "./tasks.ts";

/** The checks of a task that named none. Null while the project is not known to have any. */
export function defaultChecks(project: ProjectChecks | undefined): string[] | null {
  return project?.declared.length ? project.declared.map(({ name }) => name) : null;
}

/**
 * The task's pinned declarations, with one for each of `checks`. Until the first start a pin follows vouch.toml, except
 * that a checkout which lacks the check's command does not erase it. After that a pin is never replaced.
 */
export function withPins(
  task: Pick<Task, "pins" | "started_at">,
  checks: readonly string[] | null,
  project: ProjectChecks | undefined,
): PinnedCheck[] {
  const pins = new Map(task.pins.map((pin) => [pin.name, pin]));
  for (const name of project ? commandChecks(checks) : []) {
    const declaration = project?.declared.find((check) => check.name === name)?.declaration ?? null;
    const follows = task.started_at === null && declaration?.fields.run !== undefined;
    if (follows || !pins.has(name)) pins.set(name, { name, declaration });
  }
  return [...pins.values()];
}

/** The task's checks, where the caller's checkout may know the project's better than the ledger does. */
export function checksIn(task: Task, project: ProjectChecks | undefined): string[] | null {
  if (!task.takes_project_checks || !project) return task.checks;
  return defaultChecks(project) ?? task.checks ?? [];
}
