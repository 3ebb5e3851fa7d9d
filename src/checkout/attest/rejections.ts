// Asks a ledger whether the handoffs that a proof rests on have been rejected since.

import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Rejection } from "../../ledger/blame/blamed-tasks.ts";
import { isObjectId } from "../content/git-files.ts";
import { hasLedger, type Workspace } from "../workspace/workspace.ts";

/** Its tree and its time tell a handoff from that of a task with the same id in another ledger. */
export interface ProvedHandoff {
  id: string;
  tree?: string | null | undefined;
  handed_off_at?: string | undefined;
}

export interface Rejections {
  /** Whether a ledger at hand has all of the handoffs. If not, one may have been rejected unnoticed. */
  ledger_checked: boolean;
  rejected: (Rejection & { task: string })[];
}

export async function rejectionsOf(workspace: Workspace, handoffs: readonly ProvedHandoff[]): Promise<Rejections> {
  const found: Rejections = { ledger_checked: handoffs.length > 0 && hasLedger(workspace), rejected: [] };
  for (let start = 0; hasLedger(workspace) && start < handoffs.length; start += LIMITS.listLength) {
    const part = handoffs.slice(start, start + LIMITS.listLength);
    const tasks = part.map(({ id, tree }) => ({ id, tree: tree && isObjectId(tree) ? tree : undefined }));
    // A job that cannot reach its ledger can still verify the rest.
    const reply = await workspace.ledger
      .call("blamed_tasks", { tasks })
      .catch((error: unknown) => (error instanceof VouchError ? null : Promise.reject(error)));
    for (const [index, { tree, handed_off_at }] of part.entries()) {
      const task = reply?.items[index]?.task;
      const handoff = task?.handoffs.findLast((one) => (handed_off_at ? one.at === handed_off_at : one.tree === tree));
      if (!task || !handoff) found.ledger_checked = false;
      else if (handoff.rejection) found.rejected.push({ task: task.id, ...handoff.rejection });
    }
  }
  return found;
}
