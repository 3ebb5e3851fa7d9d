import { join } from "node:path";
import type { Notice } from "../../core/operation.ts";
import type { ProjectChecks } from "../../ledger/tasks/fields.ts";
import type { StartFacts } from "../../ledger/tasks/start.ts";
import type { TaskSummary } from "../../ledger/tasks/view.ts";
import { PROJECT_FILE } from "../locate.ts";
import { memoized } from "../memo.ts";
import type { Workspace } from "../workspace.ts";

// TOML, hashing and git are imported on use, since `add` and `ready` mostly need none of them.

export async function projectFacts({ checkout }: Pick<Workspace, "checkout">): Promise<ProjectChecks | undefined> {
  if (!checkout) return undefined;
  const { root, repository } = checkout;
  const read = async () => {
    const [{ loadProject }, { declaredChecks }] = await Promise.all([
      import("../project/config.ts"),
      import("../project/declaration.ts"),
    ]);
    return { value: { declared: declaredChecks(loadProject(root)) }, files: [join(root, PROJECT_FILE)] };
  };
  return repository ? memoized(repository, "checks", root, read) : (await read()).value;
}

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
