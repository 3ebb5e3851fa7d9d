import * as z from "zod/mini";
import { checkName, filled, line, listOf, name, optional, text } from "../../core/fields.ts";
import { LIMITS } from "../../core/limits.ts";
import type { DeclaredCheck } from "../../core/measurement.ts";
import { didYouMean } from "../../core/text.ts";
import type { Context } from "../context.ts";
import type { Pin } from "./task.ts";

// What filing and editing a task have in common.

export const title = () => filled(LIMITS.titleLength);

export const reason = (description: string) => optional(line(), description);

export const mentions = (description: string) => optional(listOf(name()), description);

export const taskFields = () => ({
  description: optional(text(), "What the task is about, at length"),
  priority: optional(z.union([z.number(), name()], "must be a number or a name"), "0 (first) to 4 (last); default 2"),
  labels: optional(listOf(name()), "Labels to add"),
  after: optional(listOf(name()), "Tasks that must be done first"),
  parent: optional(name(), "The task that this is a subtask of, or `none`"),
  assignee: optional(name(), "Who should do it, or `open` for anyone"),
  checks: optional(listOf(checkName(), LIMITS.checks), "Checks that must pass"),
  criteria: optional(listOf(line()), "Criteria in plain words, which a reviewer settles"),
});

/** The checks that the caller's vouch.toml declares. */
export interface ProjectChecks {
  declared: DeclaredCheck[];
}

export function assigneeOf({ caller }: Context, who: string | undefined): string | null {
  if (who === undefined || who === "open") return null;
  return who === "me" ? caller.name : who;
}

/** Adds a pin for each check that has none. A pin is never replaced, not even by dropping its check and adding it again. */
export function withPins(pins: readonly Pin[], checks: readonly string[], project: ProjectChecks | undefined): Pin[] {
  if (!project) return [...pins];
  const added = checks
    .filter((check) => !pins.some(({ name }) => name === check))
    .map((name) => ({ name, declaration: project.declared.find((check) => check.name === name)?.declaration ?? null }));
  return [...pins, ...added];
}

export function noteUndeclared(
  context: Context,
  checks: readonly string[],
  declared: readonly string[] | undefined,
): void {
  for (const check of checks) {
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
