import type { InputOf, Reply } from "../../core/operation/operation.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import { hasRecords } from "../sessions/record-files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { measureTask } from "./measure-task.ts";

/** The status of a task or contract as it is now, with what hooks have seen of the work on it. */
export async function measuredStatus(
  workspace: Workspace,
  { review, ...input }: InputOf<LedgerOperations["task_status"]>,
) {
  if (!review) return statusOfTask(workspace, input);
  return (await import("../doc-review/task-reviews.ts")).withReviewCounts(workspace, () =>
    statusOfTask(workspace, input),
  );
}

async function statusOfTask(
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
