import * as z from "zod/mini";
import { described, optional, spaceField } from "../../core/input/input-fields.ts";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { DEFAULT_PRIORITY, parsePriority } from "../../core/task/task.ts";
import { insertWhole } from "../../store/store.ts";
import { unique } from "../../util/text/text.ts";
import { restrictionOf, UNRESTRICTED } from "../access/restriction.ts";
import { knownChecks } from "../context/settings.ts";
import { boundAtFiling } from "../definitions/binding.ts";
import { askToAdmit, objectionTo } from "../definitions/triage.ts";
import { addEntry } from "../entries/entries.ts";
import { indexTexts } from "../entries/indexing.ts";
import { recordEvent } from "../events/events.ts";
import { spaceOf } from "../membership/membership.ts";
import { assigneeOf } from "../notifications/mentions.ts";
import { scheduleAfterAssignment } from "../notifications/schedule.ts";
import { defineWrite } from "../reports/define-write.ts";
import { verdictBeforeProof } from "../requirements/index.ts";
import { viewWholeTask } from "../task-views/task-view.ts";
import { addLabels, title } from "../tasks/common-fields.ts";
import { saveContracts } from "../tasks/contract-items.ts";
import { addDependency } from "../tasks/dependencies.ts";
import { defaultChecks, withPins } from "../tasks/pinned-checks.ts";
import { examineCheckNames, learnChecks, noteLeftOut } from "../tasks/project-checks.ts";
import { loadTask, toTask } from "../tasks/tasks.ts";
import { taskFields } from "./task-fields.ts";

export const createTask = defineWrite({
  summary: "File a task. Unless it names checks, it takes its definition's, or else all of the project's",
  fields: () => ({
    title: described(title(), "What is to be done"),
    ...taskFields(),
    triage: optional(z.boolean(), "Keep it in triage until it is admitted"),
    space: spaceField(),
  }),
  async handler(context, input, project: ProjectChecks | undefined) {
    const parent = input.parent === undefined || input.parent === "none" ? null : await loadTask(context, input.parent);
    const after = [];
    for (const ref of input.after ?? []) after.push(await loadTask(context, ref));
    const assignee = await assigneeOf(context, input.assignee);
    const space = input.space === undefined && parent ? parent.space : await spaceOf(context, input.space);
    const draft = {
      checks: input.checks ? unique(input.checks) : null,
      reviews: unique(input.reviews ?? []),
      criteria: unique(input.criteria ?? []),
      regression: input.regression ? 1 : 0,
      mutation: input.mutation ? 1 : 0,
      terms: null,
      ...restrictionOf(context, input, parent ?? UNRESTRICTED),
    } as const;
    const defined = await boundAtFiling(context, draft, input.definition, parent);
    const { definition, terms, reviews, criteria, regression, mutation, audience, level } = defined;
    await learnChecks(context, space, project);
    examineCheckNames(context, space, (project ? defined.checks : draft.checks) ?? [], project);
    if (!project) noteLeftOut(context, space, draft.checks ?? []);
    // Without a checkout that declares some, the first start in one settles which checks the task takes.
    const checks = defined.checks ?? defaultChecks(project);
    const isAdmitted = !input.triage && (await objectionTo(context, defined)) === null;

    const row = await insertWhole(context.db, "tasks", {
      space,
      audience,
      level,
      definition,
      terms: terms && JSON.stringify(terms),
      admitted: isAdmitted ? 1 : 0,
      title: input.title,
      description: input.description ?? "",
      status: isAdmitted ? "todo" : "triage",
      priority: parsePriority(input.priority ?? DEFAULT_PRIORITY),
      waiting: 0,
      parent_id: parent?.id ?? null,
      creator: actorKey(context.caller),
      assignee: assignee?.name ?? null,
      checks: checks && JSON.stringify(checks),
      reviews: JSON.stringify(reviews),
      criteria: JSON.stringify(criteria),
      pins: JSON.stringify(withPins({ pins: [], started_at: null }, checks, project)),
      regression,
      mutation,
      verdict: verdictBeforeProof({
        checks: checks ?? knownChecks(context.settings, space) ?? null,
        reviews,
        criteria,
        regression,
        mutation,
        terms,
      }),
      revision: 1,
      created_at: context.now,
      updated_at: context.now,
    });
    const { id } = row;
    await addLabels(context, id, input.labels ?? []);
    for (const prerequisite of after) await addDependency(context, id, prerequisite);

    await saveContracts(context, id, input.contracts);
    const entry = await addEntry(context, {
      type: "task",
      number: id,
      kind: "task",
      task_id: id,
      space,
      ...UNRESTRICTED,
    });
    const names = [...unique(input.labels ?? []), ...(input.contracts ?? []).map(({ name }) => name)];
    await indexTexts(context, entry, [input.title, input.description ?? "", ...criteria, ...names]);

    const task = after.length > 0 ? await loadTask(context, id) : toTask(context, row, []);
    if (parent || after.length > 0 || assignee)
      await (await import("../task-updates/linked-readers.ts")).requireConsistentReaders(context, task);
    const event = await recordEvent(context, id, { type: "created" });
    if (!isAdmitted) await askToAdmit(context, task, event);
    else if (assignee) {
      await scheduleAfterAssignment(context, task);
      await (await import("../task-updates/tell-assignee.ts")).tellAssignee(context, task, assignee, event);
    }
    return viewWholeTask(context, task, { isNew: true, isBare: names.length + after.length === 0 });
  },
});
