import { join } from "node:path";
import type { Notice } from "../../core/operation.ts";
import type { StartFacts } from "../../ledger/tasks/start.ts";
import type { TaskSummary } from "../../ledger/tasks/view.ts";
import { memoized } from "../memo.ts";
import type { Workspace } from "../workspace.ts";
import { projectFacts } from "./project.ts";

// Hashing and git are imported on use, since `ready` mostly needs neither.

export async function startFacts(workspace: Workspace): Promise<StartFacts | undefined> {
  const facts = await projectFacts(workspace);
  const repository = workspace.checkout?.repository;
  if (!facts || !repository) return facts;
  const [{ look }, { keepBaseline }] = await Promise.all([import("../measure.ts"), import("../content/baseline.ts")]);
  return { ...facts, baseline: await keepBaseline(await look(repository, workspace.env, false)) };
}

/** Says which of the done tasks that these tasks come after have not reached this checkout. */
export async function unmergedWork(
  { checkout, ledger, env }: Workspace,
  tasks: readonly TaskSummary[],
): Promise<Notice[]> {
  const followers = tasks.filter(({ after, waits_on }) => after.length > waits_on.length).map(({ id }) => id);
  if (!checkout?.repository || followers.length === 0) return [];
  const { items } = await ledger.call("prerequisite_code", { tasks: followers });
  if (items.length === 0) return [];

  const { repository } = checkout;
  return memoized(
    repository,
    "unmerged",
    [repository.root, items.map(({ task, code }) => [task, code.tree])],
    async () => {
      const { absenceNotices } = await import("../content/presence.ts");
      const files = items.flatMap(({ code }) => code.changes.map(({ path }) => join(repository.root, path)));
      return { value: await absenceNotices(repository, items, env), files };
    },
  );
}
