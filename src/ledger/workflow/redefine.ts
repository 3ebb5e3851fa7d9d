import { VouchError } from "../../core/errors/errors.ts";
import { parseRef } from "../../core/input/refs.ts";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { isHandedOff } from "../../core/task/task.ts";
import type { Restriction } from "../../store/store.ts";
import { raiseLabel } from "../access/label.ts";
import { isPerson, requirePerson } from "../access/permissions.ts";
import { isOpenTo } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { nameIn, noteIn, requireDefinition } from "../definitions/definitions.ts";
import { findEntry } from "../entries/entries.ts";
import { applyDefinition, UNFINISHED } from "../task-updates/apply-definition.ts";
import { requireMayManage, wholeRestrictionOf } from "../tasks/task-permissions.ts";
import { loadTask, requireStatus, type Task } from "../tasks/tasks.ts";

// What editing may do to a task's definition.

/** A task that had none takes the definition's checks beside those that it has. */
export async function redefine(
  context: Context,
  task: Task,
  given: string,
  project: ProjectChecks | undefined,
): Promise<Task> {
  requireStatus(task, [...UNFINISHED, "failed", "cancelled"], "given a definition");
  if (task.definition === null) requireMayManage(context, task, "give a definition to");
  else requirePerson(context, "change a task's definition");
  if (given === "none") return task.definition === null ? task : applyDefinition(context, task, null);
  const definition = await requireDefinition(context, given);
  raiseLabel(context, definition.level);
  const terms = task.terms ?? { ...definition.terms, checks: [], reviews: [], criteria: [], has_own_checks: false };
  return applyDefinition(context, { ...task, terms }, definition, project);
}

/** The definition that a task takes on by becoming a subtask, if any. A person may leave it one of its own. */
export async function definitionFromParent(
  context: Context,
  task: Task,
  parent: string | undefined,
): Promise<string | undefined> {
  const inherited = parent === undefined || parent === "none" ? null : (await loadTask(context, parent)).definition;
  const keepsOwn =
    task.definition !== null && (isPerson(context) || nameIn(task.definition) === nameIn(inherited ?? ""));
  return inherited === null || keepsOwn || isHandedOff(task.status) ? undefined : nameIn(inherited);
}

/** A task shows what it took from its definition, so it cannot have more readers than the definition has. */
export async function requireKeptFromOutsiders(context: Context, task: Task, restriction: Restriction): Promise<void> {
  if (task.definition === null) return;
  const note = await findEntry(context, parseRef(noteIn(task.definition)));
  if (isOpenTo(note ? await wholeRestrictionOf(context, note) : task, restriction)) return;
  const message = `Not all who could then read ${task.ref} may read its definition.`;
  throw new VouchError("not_allowed", message, `Keep at least the group and classification of ${task.definition}.`);
}
