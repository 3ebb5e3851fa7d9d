// Says what the store should hold, and names what it has lost.

import { VouchError } from "../../core/errors/errors.ts";
import { ASKED_AT_ONCE } from "../../core/export/carried-content.ts";
import { unique } from "../../util/text/text.ts";
import type { StoreFolder } from "../content/store-folder.ts";
import { repositoryAt } from "../repository/repository.ts";
import { machineName } from "../sessions/machine.ts";
import { hasLedger, type Workspace } from "../workspace/workspace.ts";
import { pathOfAny, type Reached, storeAsSource } from "./walk.ts";

/** The store can be examined even if the ledger cannot be reached. */
async function keptForTasks(workspace: Workspace, input: { commits: string[]; machine?: string }) {
  if (!hasLedger(workspace)) return [];
  return workspace.ledger.call("kept_for_tasks", input).then(
    ({ kept }) => kept,
    (error: unknown) => (error instanceof VouchError ? [] : Promise.reject(error)),
  );
}

/** The commits that were handed off in a worktree of this clone, whether or not the store still has them. */
export async function handedOffHere(workspace: Workspace, { repository }: StoreFolder): Promise<string[]> {
  const kept = await keptForTasks(workspace, { commits: [], machine: machineName(workspace.env) });
  const worktrees = unique(kept.flatMap(({ worktree }) => worktree ?? []));
  const own = new Set<unknown>(worktrees.filter((root) => repositoryAt(root)?.commonDir === repository.commonDir));
  return kept.flatMap(({ commit, worktree }) => (own.has(worktree) ? commit : []));
}

/** Names a lost file or folder by its path. A lost commit or top folder has none, and is named by its tasks. */
export async function namesOfLost(
  workspace: Workspace,
  folder: StoreFolder,
  commits: readonly string[],
  lost: ReadonlyMap<string, Reached>,
): Promise<string[]> {
  if (lost.size === 0) return [];
  const whole = commits.filter((commit) => lost.has(commit));
  for await (const [commit, bytes] of storeAsSource(folder)(commits))
    if (lost.has(bytes.toString("latin1", 5, 45))) whole.push(commit);
  const kept = await keptForTasks(workspace, { commits: whole.slice(0, ASKED_AT_ONCE) });
  const tasks = kept.map(({ task, worktree }) => `the ${worktree === null ? "start" : "handoff"} of ${task}`);
  return unique([...tasks, ...[...lost.values()].map(pathOfAny).filter(Boolean)]);
}
