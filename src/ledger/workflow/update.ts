import type * as z from "zod/mini";
import { GENERAL_HINT, VouchError } from "../../core/errors/errors.ts";
import { heldTaskId, line, listOf, name, optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { parseTaskId, taskRef } from "../../core/input/refs.ts";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { isHandedOff, parsePriority } from "../../core/task/task.ts";
import { CHANGE_REVIEW } from "../../core/verdict/change-review.ts";
import { quoted, someOf, unique } from "../../util/text/text.ts";
import { isPerson } from "../access/permissions.ts";
import { restrictionOf } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { requireCapable } from "../definitions/capabilities.ts";
import { entryOf, saveEntry } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { type FieldChange, recordEvent } from "../events/events.ts";
import { assigneeOf, recipientsNamed } from "../notifications/mentions.ts";
import { holdersOf, notify } from "../notifications/notifications.ts";
import { remind } from "../notifications/schedule.ts";
import { defineWrite } from "../reports/define-write.ts";
import { verdictBeforeProof } from "../requirements/index.ts";
import { detachOutsiders, requireConsistentReaders } from "../task-updates/linked-readers.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { tellAssignee } from "../task-updates/tell-assignee.ts";
import { type TaskView, viewTask, viewWholeTask } from "../task-views/task-view.ts";
import { addCoClaimant, namedOrHeldTask, ownClaim } from "../tasks/claims.ts";
import { addLabels, ifUpdatedAt, requireUnchanged, title } from "../tasks/common-fields.ts";
import { contractName, saveContracts } from "../tasks/contract-items.ts";
import { addDependency, dropDependency, requireParent } from "../tasks/dependencies.ts";
import { checksIn, withPins } from "../tasks/pinned-checks.ts";
import { isBriefWithheld, requireMayHold } from "../tasks/policies.ts";
import { examineCheckNames, learnChecks, requireNoSwap } from "../tasks/project-checks.ts";
import { requireMayDropRequirements, requireMayManage } from "../tasks/task-permissions.ts";
import { loadTask, requireStatus, type Task, type TaskChanges } from "../tasks/tasks.ts";
import { definitionFromParent, redefine, requireKeptFromOutsiders } from "./redefine.ts";
import { taskFields } from "./task-fields.ts";

const editFields = () => ({
  task: heldTaskId(),
  title: optional(title(), "A new title"),
  ...taskFields(),
  co_claimants: optional(listOf(name()), "Others who may work on it beside its holder"),
  drop_labels: optional(listOf(name()), "Labels to remove"),
  drop_after: optional(listOf(name()), "Dependencies to remove"),
  drop_checks: optional(listOf(name()), "Checks to remove"),
  drop_reviews: optional(listOf(line()), "Review gates to remove"),
  drop_criteria: optional(listOf(line()), "Criteria to remove, by their text or number"),
  drop_contracts: optional(listOf(contractName()), "Contract items to remove, by name"),
  if_updated_at: ifUpdatedAt(),
});

type Edit = z.output<z.ZodMiniObject<ReturnType<typeof editFields>>>;

const EDITABLE = [
  "title",
  "description",
  "priority",
  "labels",
  "after",
  "parent",
  "assignee",
  "checks",
  "reviews",
  "criteria",
  "regression",
  "mutation",
  "co_claimants",
  "contracts",
  "group",
  "classification",
] as const satisfies (keyof TaskView)[];

export const updateTask = defineWrite({
  summary: "Change a task, or with only a trail report on it. Lists are added to; the old values stay in its story",
  fields: editFields,
  async handler(context, edit, project: ProjectChecks | undefined) {
    const { task: named, if_updated_at, ...fields } = edit;
    if (Object.values(fields).every((value) => value === undefined)) {
      throw new VouchError(
        "invalid_input",
        "Nothing to change was given.",
        "See what can be changed with: vouch edit --help",
      );
    }
    const old = await namedOrHeldTask(context, named);
    const before = await viewWholeTask(context, old);
    requireUnchanged(old, if_updated_at);
    await learnChecks(context, old.space, project);
    await editLabels(context, old, edit, before);
    await editDependencies(context, old, edit, before);
    await saveContracts(context, old.id, edit.contracts, edit.drop_contracts);
    const joined = await addCoClaimants(context, old, edit.co_claimants);
    const assignee = await assigneeOf(context, edit.assignee);
    const inherited = await definitionFromParent(context, old, edit.parent);
    const definition = isPerson(context) ? (edit.definition ?? inherited) : (inherited ?? edit.definition);
    const defined = definition === undefined ? old : await redefine(context, old, definition, project);
    const task = await saveTask(context, defined, {
      ...(await plainChanges(context, defined, edit)),
      ...(edit.assignee !== undefined && assignmentChanges(context, defined, assignee?.name ?? null)),
      ...(await requirementChanges(context, defined, edit, project)),
      ...(await restrictionChanges(context, defined, edit)),
    });
    const changesReaders =
      edit.definition ??
      edit.after ??
      edit.parent ??
      edit.assignee ??
      edit.co_claimants ??
      edit.group ??
      edit.classification;
    if (changesReaders !== undefined) await requireConsistentReaders(context, task);

    const after = await viewWholeTask(context, task);
    const changes: FieldChange[] = EDITABLE.map((field) => ({ field, from: before[field], to: after[field] })).filter(
      ({ from, to }) => JSON.stringify(from) !== JSON.stringify(to),
    );
    if (changes.length > 0) {
      const event = await announceEdit(context, old, changes, joined);
      if (assignee && task.assignee !== old.assignee) await tellAssignee(context, task, assignee, event);
    }
    // A model's review of the handoff holds only for the words that it read.
    const rejudged =
      isHandedOff(task.status) &&
      task.reviews.includes(CHANGE_REVIEW) &&
      (await (await import("./judge-again.ts")).judgeAgain(context, task));
    if (rejudged) return viewTask(context, rejudged);
    return (await isBriefWithheld(context, task)) ? viewTask(context, task) : after;
  },
});

async function announceEdit(context: Context, task: Task, changes: FieldChange[], joined: string[]): Promise<number> {
  const event = await recordEvent(context, task.id, { type: "edited", changes });
  const [who, fields] = [context.caller.name, changes.map(({ field }) => field)];
  await notify(
    context,
    { event, about: task },
    { to: holdersOf(task.holders), code: "EDITED", message: `${who} changed the ${fields.join(", ")} of ${task.ref}.` },
    { to: joined, code: "CO_CLAIMANT", message: `${who} made you a co-claimant of ${task.ref}.` },
  );
  const entry = await entryOf(context, "task", task.id);
  await indexEntry(context, entry);
  // As a source, a task is its title and description.
  if (fields.includes("title") || fields.includes("description"))
    await saveEntry(context, entry, { version: entry.version + 1 });
  return event;
}

/** `values` with some added and some dropped. Dropping what is not there is refused, since it is probably a mistake. */
function revised(task: Task, what: string, values: string[], added: string[] = [], dropped: string[] = []): string[] {
  const absent = dropped.find((value) => !values.includes(value));
  if (absent !== undefined) {
    throw new VouchError(
      "invalid_input",
      `${task.ref} has no ${what} ${quoted(absent)}.`,
      `See what it has with: vouch show ${task.ref}`,
    );
  }
  // Added values take the places of dropped ones, so that rewording a criterion renumbers none.
  const left = [...added];
  const result = unique([...values.flatMap((value) => (dropped.includes(value) ? left.splice(0, 1) : value)), ...left]);
  const limit = what === "check" || what === "review" ? LIMITS.checks : LIMITS.listLength;
  if (result.length > limit) {
    throw new VouchError(
      "invalid_input",
      `One ${what} too many: a task can have ${limit}.`,
      "Split it into subtasks.",
      GENERAL_HINT,
    );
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
  if (edit.drop_after) requireMayManage(context, task, "drop a dependency of");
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
  if (!(await ownClaim(context, task))) requireMayManage(context, task, "add a co-claimant to");
  const present = task.holders.map(({ name }) => name);
  const named = (await recipientsNamed(context, names)).map(({ name }) => name);
  const joined = revised(task, "co-claimant", present, named).filter((name) => !present.includes(name));
  for (const name of joined) {
    await requireMayHold(context, name);
    await requireCapable(context, task, name);
    await addCoClaimant(context, task, name);
  }
  if (task.status === "doing") await remind(context, task, "TASK_IDLE", joined);
  return joined;
}

async function plainChanges(context: Context, task: Task, edit: Edit): Promise<TaskChanges> {
  const changes: TaskChanges = { title: edit.title, description: edit.description };
  if (edit.priority !== undefined) changes.priority = parsePriority(edit.priority);
  if (edit.parent !== undefined)
    changes.parent_id = edit.parent === "none" ? null : await requireParent(context, task, edit.parent);
  return changes;
}

function assignmentChanges(context: Context, task: Task, assignee: string | null): TaskChanges {
  if (assignee === task.assignee) return {};
  if (task.assignee !== null && task.assignee !== context.caller.name) requireMayManage(context, task, "reassign");
  return { assignee, accepted_at: null };
}

async function restrictionChanges(context: Context, task: Task, edit: Edit): Promise<TaskChanges> {
  if (edit.group === undefined && edit.classification === undefined) return {};
  requireMayManage(context, task, "change who may read");
  const restriction = restrictionOf(context, edit, task);
  await requireKeptFromOutsiders(context, task, restriction);
  await detachOutsiders(context, task, restriction);
  return restriction;
}

async function requirementChanges(
  context: Context,
  task: Task,
  edit: Edit,
  project: ProjectChecks | undefined,
): Promise<TaskChanges> {
  const current = checksIn(task, project);
  const dropsUnknown = current === null && edit.checks?.length === 0;
  const drops =
    dropsUnknown ||
    edit.drop_checks ||
    edit.drop_reviews ||
    edit.drop_criteria ||
    edit.regression === false ||
    edit.mutation === false;
  if (!(drops || edit.checks || edit.reviews || edit.criteria || edit.regression || edit.mutation)) return {};
  requireStatus(task, ["triage", "todo", "doing", "blocked", "failed"], "given other requirements");
  if (drops) await requireMayDropRequirements(context, task);

  const byNumber = (text: string) => (task.criteria.includes(text) ? text : (task.criteria[Number(text) - 1] ?? text));
  const criteria = revised(task, "criterion", task.criteria, edit.criteria, edit.drop_criteria?.map(byNumber));
  const reviews = revised(task, "review", task.reviews, edit.reviews, edit.drop_reviews);
  if (current === null && edit.checks?.length) {
    throw new VouchError(
      "invalid_input",
      `${task.ref} takes the project's checks, which are not known yet, so ${someOf(edit.checks)} would replace them.`,
      "Start it in a checkout first. Or, to do without the project's checks, first set the task's checks to none.",
      { details: { hint_is_general: true } },
    );
  }
  const editsChecks = Boolean(edit.checks || edit.drop_checks);
  const checks = editsChecks ? revised(task, "check", current ?? [], edit.checks, edit.drop_checks) : task.checks;
  examineCheckNames(context, task.space, edit.checks ?? [], project);
  if (!project) requireNoSwap(context, task.space, edit.checks ?? [], edit.drop_checks ?? []);
  const pins = withPins(task, checks, project);
  const regression = (edit.regression ?? task.regression) ? 1 : 0;
  const mutation = (edit.mutation ?? task.mutation) ? 1 : 0;
  return {
    ...(editsChecks && { checks }),
    reviews,
    criteria,
    regression,
    mutation,
    pins,
    report: null,
    verdict: verdictBeforeProof({ ...task, checks, reviews, criteria, regression, mutation }),
  };
}
