import type { Notice } from "../../core/errors/notices.ts";
import type { StartFacts } from "../../core/measurement/task-facts.ts";
import type { InputOf, Reply } from "../../core/operation/operation.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import type { TaskSummary, TaskView } from "../../ledger/task-views/task-view.ts";
import { memoized } from "../repository/memo.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { projectFacts } from "./project-checks.ts";

// Hashing and git are imported on use, since `ready` mostly needs neither.

export async function startFacts(workspace: Workspace): Promise<StartFacts | undefined> {
  const facts = await projectFacts(workspace);
  const repository = workspace.checkout?.repository;
  if (!facts || !repository) return facts;
  for (const ref of (await workspace.ledger.call("own_work", {})).refs) await beforeLeaving(workspace, ref);
  const [{ scanCheckout }, { keepBaseline }] = await Promise.all([
    import("../snapshot/checkout-scan.ts"),
    import("../base/baseline.ts"),
  ]);
  return { ...facts, baseline: await keepBaseline(await scanCheckout(repository, workspace.env, false)) };
}

/** Gives a notice for each finished dependency of these tasks whose changes have not reached this checkout. */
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
      const { absenceNotices, filesBehindPresence } = await import("../content/change-presence.ts");
      const files = filesBehindPresence(
        repository,
        items.flatMap(({ code }) => code.changes),
      );
      return { value: await absenceNotices(repository, items, env), files };
    },
  );
}

export async function claimNext(workspace: Workspace, input: InputOf<LedgerOperations["claim_next"]>) {
  const { ledger } = workspace;
  await ledger.call("claim_next", input, { rehearse: true });
  return started(workspace, await ledger.call("claim_next", input, { measured: await startFacts(workspace) }));
}

export async function startTask(workspace: Workspace, input: InputOf<LedgerOperations["set_status"]>) {
  const { ledger } = workspace;
  await ledger.call("set_status", input, { rehearse: true });
  return started(
    workspace,
    await ledger.call("set_status", input, { measured: { start: await startFacts(workspace) } }),
  );
}

export async function stopTask(workspace: Workspace, input: InputOf<LedgerOperations["set_status"]>) {
  const { ledger, checkout } = workspace;
  if (checkout?.repository)
    await beforeLeaving(workspace, (await ledger.call("set_status", input, { rehearse: true })).id);
  return ledger.call("set_status", input);
}

/** Work that has no place or no check can have altered nothing that the guard watches. */
export async function beforeLeaving(workspace: Workspace, ref: string): Promise<void> {
  const plan = await workspace.ledger.call("proof_plan", { task: ref });
  if (plan.place && plan.baseline && plan.checks.length > 0)
    await (await import("./task-alterations.ts")).recordAlterations(workspace, plan);
}

async function started<Task extends Reply<TaskView>>(workspace: Workspace, task: Task): Promise<Task> {
  if (task.definition !== null) (await import("../sessions/definition-records.ts")).noteConfined(workspace);
  const { overlapNotices } = await import("../overlap/overlap.ts");
  const warnings = [...(await unmergedWork(workspace, [task])), ...(await overlapNotices(workspace, task.id))];
  return { ...task, notices: [...task.notices, ...warnings] };
}
