import * as z from "zod/mini";
import { checkName, filled, line, listOf, name, optional, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { REGRESSION_CHECK } from "../../core/task/task.ts";
import type { DeclaredCheck } from "../../core/verdict/measurement.ts";
import { requiredReview } from "../../core/verdict/required-review.ts";
import { didYouMean } from "../../util/text/text.ts";
import { restrictionFields } from "../access/restriction.ts";
import type { Context } from "../context.ts";
import type { Recipient } from "../inbox/notify.ts";
import { recipientNamed } from "../talk/mentions.ts";
import { contractsField } from "./contracts.ts";
import { commandChecks, type Pin, type Task } from "./task.ts";

// What filing and editing a task have in common.

export const title = () => filled(LIMITS.titleLength);

export const reason = (description: string) => optional(line(), description);

export const taskFields = () => ({
  description: optional(text(), "What the task is about, at length"),
  priority: optional(z.union([z.number(), name()], "must be a number or a name"), "0 (first) to 4 (last); default 2"),
  labels: optional(listOf(name()), "Labels to add"),
  after: optional(listOf(name()), "Tasks that must be done first"),
  parent: optional(name(), "The task that this is a subtask of, or `none`"),
  assignee: optional(name(), "Who should do it, or `open` for anyone"),
  checks: optional(
    listOf(
      checkName().check(z.refine((name) => name !== REGRESSION_CHECK, "is required with `regression`, not by name")),
      LIMITS.checks,
    ),
    "Checks that must pass; `work` for the rules on its record and deliverable",
  ),
  regression: optional(z.boolean(), "Require tests that fail without the task's change"),
  reviews: optional(listOf(requiredReview(), LIMITS.checks), "Review gates that a note must pass, each as GATE:PATH"),
  criteria: optional(listOf(line()), "Criteria in plain words, which a reviewer settles"),
  definition: optional(name(), "The task definition that it comes under, or `none`"),
  contracts: contractsField(),
  ...restrictionFields(),
});

/** The checks that the caller's vouch.toml declares. */
export interface ProjectChecks {
  declared: DeclaredCheck[];
}

export async function assigneeOf(context: Context, who: string | undefined): Promise<Recipient | null> {
  return who === undefined || who === "open" ? null : recipientNamed(context, who);
}

/** The checks of a task that named none. Null while the project is not known to have any. */
export function defaultChecks(project: ProjectChecks | undefined): string[] | null {
  return project?.declared.length ? project.declared.map(({ name }) => name) : null;
}

/**
 * The task's pins, with one for each of `checks`. Until the first start a pin follows the project, except that a
 * checkout which lacks the check's command does not erase it. From then on it is never replaced.
 */
export function withPins(
  task: Pick<Task, "pins" | "started_at">,
  checks: readonly string[] | null,
  project: ProjectChecks | undefined,
): Pin[] {
  const pins = new Map(task.pins.map((pin) => [pin.name, pin]));
  for (const name of project ? commandChecks(checks) : []) {
    const declaration = project?.declared.find((check) => check.name === name)?.declaration ?? null;
    const follows = task.started_at === null && declaration?.fields.run !== undefined;
    if (follows || !pins.has(name)) pins.set(name, { name, declaration });
  }
  return [...pins.values()];
}

export function noteUndeclared(context: Context, checks: readonly string[], project: ProjectChecks | undefined): void {
  const declared = project?.declared.map(({ name }) => name);
  for (const check of commandChecks(checks)) {
    if (!declared || declared.includes(check)) continue;
    const advice = didYouMean(check, declared, `Its holder will supply one: vouch run ${check} -- COMMAND`);
    context.tell("UNDECLARED_CHECK", `vouch.toml has no command for the check "${check}". ${advice}`);
  }
}

export async function addLabels({ db }: Context, id: number, labels: readonly string[]): Promise<void> {
  if (labels.length === 0) return;
  await db
    .insertInto("labels")
    .values(labels.map((label) => ({ task_id: id, label })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
