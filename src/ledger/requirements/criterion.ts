import { plainConcern } from "../../core/verdict/concern.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import type { Task } from "../tasks/tasks.ts";

/** The task's criteria as requirements, before any approval. */
export function criteriaOf(task: Pick<Task, "ref" | "criteria">): Requirement[] {
  return task.criteria.map(
    (text, index): Requirement => ({
      name: `criterion ${index + 1}`,
      kind: "criterion",
      state: "needs-review",
      reason: text,
      changed: [],
      next: `vouch approve ${task.ref}`,
      run: null,
      // It goes by its words, since dropping another criterion renumbers it.
      concerns: [plainConcern("criterion", `criterion:${text}`, text)],
      notices: [],
    }),
  );
}
