import type { Reply } from "../../core/operation/operation.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import { hasRecords } from "../sessions/record-files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { measureTask } from "./measure-task.ts";

/** The status of a task or contract as it is now, with what hooks have seen of the work on it. */
export async function measuredStatus(
  workspace: Workspace,
  input: { task?: string | undefined; here?: boolean | undefined },
): Promise<Reply<TaskStatusView>> {
  const { ledger, checkout } = workspace;
  const judging = { here: input.here, mustSucceed: true, orContract: true };
  const { task, measured } = await measureTask(workspace, input.task, judging);
  const status = await ledger.call("task_status", { ...input, task }, { measured });
  if (!checkout || !hasRecords(checkout)) return status;
  const { activityAround } = await import("../sessions/activity.ts");
  return { ...status, activity: await activityAround(workspace, checkout, status) };
}
