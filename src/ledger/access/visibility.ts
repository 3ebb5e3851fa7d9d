import type { Context } from "../context.ts";

/** The tasks that the caller may read. Every read of tasks starts here; today a ledger's readers all see all of it. */
export function visibleTasks({ db }: Context) {
  return db.selectFrom("tasks");
}
