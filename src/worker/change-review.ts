import { fetchTask } from "../checkout/workspace/fetch-task.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { VouchError } from "../core/errors/errors.ts";
import { isHandedOff } from "../core/task/task.ts";
import { awaitsModel } from "../core/verdict/verdict.ts";

/** Asks the model about a handoff whose task requires that. Returns what is left to do, if the model could not be asked. */
export async function reviewIfRequired(workspace: Workspace, task: string): Promise<string | null> {
  const { status, requirements } = await fetchTask(workspace, task);
  const awaited = isHandedOff(status) && requirements.find(awaitsModel);
  if (!awaited) return null;
  workspace.onProgress?.({ type: "worked", message: `${task}: a model is reviewing the change` });
  const { reviewChange } = await import("../checkout/judging/change-review.ts");
  try {
    await reviewChange(workspace, { task });
    return null;
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    return `unverified until you run \`${awaited.next}\`. ${error.message} ${error.hint}`;
  }
}
