import { visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";

/** So that the answer costs the same in a ledger of any size. */
const LOOKED_AT = 5;

/** Whether one of the latest verified tasks has changes that were made beside the integration branch, and have not landed. */
export async function hasWorkToLand(context: Context): Promise<boolean> {
  const latest = context.db.selectFrom("handoffs").select("task_id").orderBy("id", "desc").limit(LOOKED_AT);
  const rows = await visibleTasks(context)
    .select("id")
    .where("id", "in", latest)
    .where("space", "=", context.session.home)
    .where("status", "=", "done")
    .where("verdict", "=", "verified")
    .where("landings", "is", null)
    .where("archived_at", "is", null)
    .execute();
  for (const { id } of rows) {
    const task = await loadTask(context, id);
    const [code, integration] = [(await latestHandoff(context, task))?.code, task.baseline?.integration];
    if (code?.changes_total && integration && code.branch !== integration.branch) return true;
  }
  return false;
}
