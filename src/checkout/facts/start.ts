import type { Notice } from "../../core/operation.ts";
import type { ProjectChecks } from "../../ledger/tasks/fields.ts";
import type { StartFacts } from "../../ledger/tasks/start.ts";
import type { TaskSummary } from "../../ledger/tasks/view.ts";
import { loadProject } from "../project/config.ts";
import type { Workspace } from "../workspace.ts";

// Hashing and git are imported on use, since `add` and `ready` mostly need neither.

const ABSENCES_TOLD = 3;

export async function projectFacts({ checkout, env }: Workspace): Promise<ProjectChecks | undefined> {
  if (!checkout) return undefined;
  const { declaredChecks } = await import("../project/declaration.ts");
  return { declared: declaredChecks(loadProject(checkout.root), env) };
}

export async function startFacts(workspace: Workspace): Promise<StartFacts | undefined> {
  const facts = await projectFacts(workspace);
  const repository = workspace.checkout?.repository;
  if (!facts || !repository) return facts;
  const [{ look }, { ContentStore }] = await Promise.all([import("../measure.ts"), import("../content/store.ts")]);
  const { snapshot } = await look(repository, workspace.env, false);
  return { ...facts, baseline: await new ContentStore(repository, workspace.env).keep(snapshot) };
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

  const { absenceNotice, absentChanges } = await import("../content/presence.ts");
  const notices: Notice[] = [];
  for (const { task, code } of items) {
    // This is advice after the fact: a file that cannot be read must not turn a start that succeeded into an error.
    const absent = await absentChanges(checkout.repository, code, env).catch(() => []);
    if (absent.length === 0) continue;
    if (notices.length === ABSENCES_TOLD)
      return [...notices, { code: "NOT_IN_CHECKOUT", message: "More finished work is missing from this checkout." }];
    notices.push(absenceNotice(task, code, absent));
  }
  return notices;
}
