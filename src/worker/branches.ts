import { join } from "node:path";
import { BRANCH_PREFIX, type Checkout, type Repository } from "../checkout/repository/repository.ts";
import { readConnection } from "../checkout/workspace/connection.ts";
import { parseTaskId } from "../core/input/refs.ts";

/** Names a task's branch and worktree. Its id alone would take up the work of that id in the clone's earlier ledger. */
export function workName(checkout: Checkout | null, task: string): string {
  const { last_branch = 0, ledger = "" } = readConnection(checkout) ?? {};
  return parseTaskId(task) > last_branch ? task : `${task}-${ledger.slice(0, 6)}`;
}

export const taskBranch = (checkout: Checkout | null, task: string): string => BRANCH_PREFIX + workName(checkout, task);

/** Worktrees are not kept under `.git`, since harnesses keep their agents out of it. */
export const worktreesFolder = ({ root }: Repository): string => join(root, ".vouch", "worktrees");
