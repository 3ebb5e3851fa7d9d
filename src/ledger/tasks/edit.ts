import * as z from "zod/mini";
import { VouchError } from "../../core/errors.ts";
import { heldTaskId, line, listOf, name, optional } from "../../core/fields.ts";
import { LIMITS } from "../../core/limits.ts";
import { parseTaskId, taskRef } from "../../core/refs.ts";
import { parsePriority } from "../../core/task.ts";
import { quoted, unique } from "../../core/text.ts";
import { requireDirector, requireMayLowerBar } from "../access/permissions.ts";
import { type Context, defineOperation } from "../context.ts";
import { type FieldChange, recordEvent } from "../events.ts";
import { verdictBeforeProof } from "../proof/judge.ts";
import { notify, notifyHolders } from "../talk/inbox.ts";
import { tellAssignee } from "./assignment.ts";
import { addCoClaimant, namedOrHeldTask, ownClaim } from "./claims.ts";
import { addDependency, dropDependency, requireParent } from "./dependencies.ts";
import {
  addLabels,
  assigneeOf,
  defaultChecks,
  noteUndeclared,
  type ProjectChecks,
  taskFields,
  title,
  withPins,
} from "./fields.ts";
import { loadTask, requireStatus, saveTask, type Task, type TaskChanges } from "./task.ts";
import { type TaskView, viewTask } from "./view.ts";

const editInput = () =>
  z.strictObject({
    task: heldTaskId(),
    title: optional(title(), "A new title"),
    ...taskFields(),
    co_claimants: optional(listOf(name()), "Others who may work on it beside its holder"),
    drop_labels: optional(listOf(name()), "Labels to remove"),
    drop_after: optional(listOf(name()), "Dependencies to remove"),
    drop_checks: optional(listOf(name()), "Checks to remove"),
    drop_criteria: optional(listOf(line()), "Criteria to remove, by their text or number"),
  });

type Edit = z.output<ReturnType<typeof editInput>>;

const EDITABLE = [
  "title",
  "description",
  "priority",
  "labels",
  "after",
  "parent",
  "assignee",
  "checks",
  "criteria",
  "regression",
  "co_claimants",
] as const satisfies (keyof TaskView)[];

export const updateTask = defineOperation({
  summary: "Change a task. Lists are added to; the old values stay in its story",
  effect: "write",
  input: editInput,
  async handler(context, edit, project: ProjectChecks | undefined) {
    if (Object.entries(edit).every(([field, value]) => field === "task" || value === undefined)) {
      throw new VouchError(
        "invalid_input",
        "Nothing to change was given.",
        "See what can be changed with: vouch edit --help",
      );
    }
    const old = await namedOrHeldTask(context, edit.task);
    const before = await viewTask(context, old);
    await editLabels(context, old, edit, before);
    await editDependencies(context, old, edit, before);
    const joined = await addCoClaimants(context, old, edit.co_claimants);
    const changed = {
      ...(await plainChanges(context, old, edit)),
      ...(await requirementChanges(context, old, edit, project)),
    };
    const task = await saveTask(context, old, changed);

    const view = await viewTask(context, task);
    const changes: FieldChange[] = EDITABLE.map((field) => ({ field, from: before[field], to: view[field] })).filter(
      ({ from, to }) => JSON.stringify(from) !== JSON.stringify(to),
    );
    if (changes.length > 0) {
      const event = await recordEvent(context, task.id, { type: "edited", changes });
      const who = context.caller.name;
      await notifyHolders(
        context,
        event,
        old.holders,
        "EDITED",
        `${who} changed the ${changes.map(({ field }) => field).join(", ")} of ${task.ref}.`,
      );
      await notify(context, event, joined, "CO_CLAIMANT", `${who} made you a co-claimant of ${task.ref}.`);
      if (task.assignee !== old.assignee) await tellAssignee(context, task, event);
    }
    return view;
  },
});

/** `values` with some added and some dropped. Dropping what is not there is refused, since it is probably a slip. */
function revised(task: Task, what: string, values: string[], added: string[] = [], dropped: string[] = []): string[] {
  const absent = dropped.find((value) => !values.includes(value));
  if (absent !== undefined) {
    throw new VouchError(
      "invalid_input",
      `${task.ref} has no ${what} ${quoted(absent)}.`,
      `See what it has with: vouch show ${task.ref}`,
    );
  }
  const result = unique([...values.filter((value) => !dropped.includes(value)), ...added]);
  const limit = what === "check" ? LIMITS.checks : LIMITS.listLength;
  if (result.length > limit) {
    throw new VouchError("invalid_input", `One ${what} too many: a task can have ${limit}.`, "Split it into subtasks.");
  }
  return result;
}

async function editLabels(context: Context, task: Task, edit: Edit, before: TaskView): Promise<void> {
  if (!edit.labels && !edit.drop_labels) return;
  const labels = revised(task, "label", before.labels, edit.labels, edit.drop_labels);
  await context.db.deleteFrom("labels").where("task_id", "=", task.id).execute();
  await addLabels(context, task.id, labels);
}

async function editDependencies(context: Context, task: Task, edit: Edit, before: TaskView): Promise<void> {
  if (!edit.after && !edit.drop_after) return;
  if (edit.drop_after) requireDirector(context, task, "drop a dependency of");
  const canonical = (refs: string[] = []) => refs.map((ref) => taskRef(parseTaskId(ref)));
  const after = revised(task, "dependency", before.after, canonical(edit.after), canonical(edit.drop_after));
  for (const ref of before.after.filter((ref) => !after.includes(ref))) {
    await dropDependency(context, task.id, parseTaskId(ref));
  }
  for (const ref of after.filter((ref) => !before.after.includes(ref))) {
    await addDependency(context, task.id, await loadTask(context, ref));
  }
}

async function addCoClaimants(context: Context, task: Task, names: string[] | undefined): Promise<string[]> {
  if (!names) return [];
  requireStatus(task, ["doing", "blocked"], "shared");
  if (!(await ownClaim(context, task))) requireDirector(context, task, "add a co-claimant to");
  const present = task.holders.map(({ name }) => name);
  const joined = revised(task, "co-claimant", present, names).filter((name) => !present.includes(name));
  for (const name of joined) await addCoClaimant(context, task, name);
  return joined;
}

async function plainChanges(context: Context, task: Task, edit: Edit): Promise<TaskChanges> {
  const changes: TaskChanges = { title: edit.title, description: edit.description };
  if (edit.priority !== undefined) changes.priority = parsePriority(edit.priority);
  if (edit.parent !== undefined)
    changes.parent_id = edit.parent === "none" ? null : await requireParent(context, task, edit.parent);
  const assignee = edit.assignee === undefined ? task.assignee : assigneeOf(context, edit.assignee);
  if (assignee === task.assignee) return changes;
  if (task.assignee !== null && task.assignee !== context.caller.name) requireDirector(context, task, "reassign");
  return { ...changes, assignee, accepted_at: null };
}

async function requirementChanges(
  context: Context,
  task: Task,
  edit: Edit,
  project: ProjectChecks | undefined,
): Promise<TaskChanges> {
  if (!edit.checks && !edit.drop_checks && !edit.criteria && !edit.drop_criteria && edit.regression === undefined)
    return {};
  requireStatus(task, ["triage", "todo", "doing", "blocked", "failed"], "given other requirements");
  if (edit.drop_checks || edit.drop_criteria || edit.regression === false) await requireMayLowerBar(context, task);

  const byNumber = (text: string) => (task.criteria.includes(text) ? text : (task.criteria[Number(text) - 1] ?? text));
  const criteria = revised(task, "criterion", task.criteria, edit.criteria, edit.drop_criteria?.map(byNumber));
  const current = task.checks ?? defaultChecks(project) ?? [];
  const checks =
    edit.checks || edit.drop_checks ? revised(task, "check", current, edit.checks, edit.drop_checks) : task.checks;
  noteUndeclared(context, edit.checks ?? [], project);
  const pins = withPins(task, checks, project);
  const regression = (edit.regression ?? task.regression) ? 1 : 0;
  return {
    checks,
    criteria,
    regression,
    pins,
    report: null,
    verdict: verdictBeforeProof({ checks, criteria, regression }),
  };
}
