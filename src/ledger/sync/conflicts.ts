// A field that both sides changed keeps both values, until a person chooses or the two become equal.

import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { taskId } from "../../core/input/input-fields.ts";
import { digestOf } from "../../core/sync/issue-text.ts";
import type { Conflict } from "../../core/sync/report.ts";
import { SIDES, SINGLE_FIELDS } from "../../core/sync/sync.ts";
import { requirePerson } from "../access/permissions.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { closing } from "../notifications/items.ts";
import { ask } from "../notifications/notifications.ts";
import { loadTask, type Task } from "../tasks/tasks.ts";
import { CHOSEN, valueHere } from "./fields.ts";
import { asGitHubUser, type Link, linkOfTask, requireMaySync, saveLink } from "./links.ts";
import { pullValue } from "./pull.ts";

const fieldsOf = (conflicts: Link["conflicts"]) => SINGLE_FIELDS.filter((field) => conflicts[field] !== undefined);

export async function conflictsOf(context: Context, task: Task, link: Link): Promise<Conflict[]> {
  const conflicts = [];
  for (const field of fieldsOf(link.conflicts))
    conflicts.push({ field, here: await valueHere(context, link, task, field), github: link.conflicts[field] ?? "" });
  return conflicts;
}

export async function clearConflicts({ db, now }: Context, link: Link): Promise<void> {
  link.conflicts = {};
  await closing(db, now).where("task_id", "=", link.task_id).where("code", "=", "SYNC_CONFLICT").execute();
}

/** GitHub's value goes into the task's story, so that it outlasts the choice. The caller saves the link. */
export async function keepConflicts(context: Context, task: Task, link: Link, found: Link["conflicts"]): Promise<void> {
  const fresh = fieldsOf(found).filter((field) => found[field] !== link.conflicts[field]);
  if (fresh.length > 0 || fieldsOf(found).length === 0) await clearConflicts(context, link);
  link.conflicts = found;
  let event: number | undefined;
  for (const field of fresh)
    event = await recordEvent(asGitHubUser(context), task.id, { type: "conflicted", field, value: found[field] ?? "" });
  if (event === undefined) return;
  await ask(context, { event, about: task }, await context.person(), {
    code: "SYNC_CONFLICT",
    message: `${task.ref} and its issue #${link.number} disagree on the ${fieldsOf(found).join(" and ")}. Both values are kept.`,
    closer: `vouch sync resolve ${task.ref}`,
  });
}

export const settleConflict = defineOperation({
  summary: "Show where a task and its issue disagree, or keep one side's value",
  effect: "write",
  input: () =>
    z.strictObject({ task: taskId(), keep: z.optional(z.enum(SIDES)), field: z.optional(z.enum(SINGLE_FIELDS)) }),
  isDryRun: ({ keep }) => keep === undefined,
  async handler(context, { task: ref, keep, field: only }) {
    requireMaySync(context);
    const task = await loadTask(context, ref);
    const link = await linkOfTask(context, task.id);
    const all = link ? await conflictsOf(context, task, link) : [];
    const conflicts = all.filter(({ field }) => field === (only ?? field));
    if (!link || conflicts.length === 0)
      throw new VouchError(
        "not_found",
        `${task.ref} has no conflict${only ? ` in its ${only}` : ""} with an issue.`,
        "See what is in conflict with: vouch sync github --dry-run",
      );
    const shown = { task: task.ref, issue: link.number, conflicts, kept: keep ?? null };
    if (keep === undefined) return shown;
    requirePerson(context, "settle a conflict with GitHub");
    for (const { field, github } of conflicts) {
      if (keep === "github") await pullValue(context, link, await loadTask(context, task.id), field, github);
      const taken = await valueHere(context, link, await loadTask(context, task.id), field);
      link.agreed[field] = { here: keep === "github" ? digestOf(taken) : CHOSEN, there: digestOf(github) };
      delete link.conflicts[field];
    }
    if (conflicts.length === all.length) await clearConflicts(context, link);
    await recordEvent(context, task.id, { type: "resolved", fields: conflicts.map(({ field }) => field), kept: keep });
    await saveLink(context, link);
    return shown;
  },
});
