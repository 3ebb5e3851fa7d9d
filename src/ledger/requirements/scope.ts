// A scope: no file may change but those that the task's definition allows. No result is stored: it is measured anew each time.

import * as z from "zod/mini";
import { LIMITS } from "../../core/input/limits.ts";
import { changesSchema } from "../../core/input/measured-fields.ts";
import type { CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import { someOf } from "../../util/text/text.ts";
import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import { requirementNamed } from "./builders.ts";
import type { RequirementKind } from "./interface.ts";

interface Plan {
  /** Globs of the paths that may change. Null where all may. */
  scope: string[] | null;
  /** The changes of the other tasks that have been handed off since this one started. */
  changed_by_others: (Pick<CodeLocation, "changes_total" | "commit"> & {
    changes: Pick<FileChange, "path" | "after">[];
  })[];
}

const measured = z.object({
  /** What has changed outside the scope since the start. Null where the starting content is not on this machine. */
  outside_scope: z.optional(z.nullable(changesSchema)),
});

export const kind: RequirementKind<Plan, z.output<typeof measured>> = {
  plan: async (context, target) => ({
    scope: target.terms?.scope ?? null,
    changed_by_others: await handedOffBeside(context, target),
  }),

  measured,

  judge(target, { measurement }) {
    const requirement = requirementNamed("scope", "scope");
    const outside = measurement?.outside_scope;
    if (outside === undefined) return [requirement.isUnmeasured(target)];
    if (outside === null)
      return [requirement.isUnmeasured(target, "what the task started from is not on this machine")];
    if (outside.total === 0) return [requirement.is("passed", null)];
    const allowed = someOf(target.terms?.scope ?? []) || "its empty scope";
    const reason = `${someOf(outside.paths, outside.total)} changed, outside ${allowed}`;
    const text = `undo what you changed there, or else: vouch block ${target.ref} --reason "…"`;
    return [{ ...requirement.is("failed", reason, { action: "mend", text }), changed: outside.paths }];
  },
};

/** Finds the changes that must not count against this task: those of its dependencies, and of tasks done meanwhile in its checkout. */
async function handedOffBeside(context: Context, task: ProofTarget): Promise<Plan["changed_by_others"]> {
  const rows = await visibleTasks(context)
    .innerJoin("handoffs", "handoffs.task_id", "tasks.id")
    .select("body")
    .where("task_id", "!=", task.id ?? 0)
    .where("at", ">=", task.started_at ?? context.now)
    .orderBy("handoffs.id", "desc")
    .limit(LIMITS.handoffsBeside)
    .execute();
  return rows
    .flatMap((row) => handoffBody(row).code ?? [])
    .map(({ changes, changes_total, commit }) => ({
      changes: changes.map(({ path, after }) => ({ path, after })),
      changes_total,
      commit,
    }));
}
