import { fetchTask } from "../checkout/workspace/fetch-task.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { VouchError } from "../core/errors/errors.ts";
import { isHandedOff } from "../core/task/task.ts";
import { awaitsModel } from "../core/verdict/verdict.ts";
import type { Profiles } from "../models/profiles.ts";
import type { Confined } from "./confinement.ts";

/** Asks the model about a handoff whose task requires that. Returns what is left to do, if the model could not be asked. */
export async function reviewIfRequired(
  workspace: Workspace,
  task: string,
  profiles: Profiles,
  confined: Confined,
): Promise<string | null> {
  const { status, requirements } = await fetchTask(workspace, task);
  const awaited = isHandedOff(status) && requirements.find(awaitsModel);
  if (!awaited) return null;
  workspace.onProgress?.({ type: "worked", message: `${task}: a model is reviewing the change` });
  const { reviewChange } = await import("../checkout/judging/change-review.ts");
  try {
    const profile = profiles.choose();
    const harness = "harness" in profile ? profile.harness : undefined;
    await confined.agent(harness, () => reviewChange(workspace, { task }, profiles));
    return null;
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    return `unverified until you run \`${awaited.next}\`. ${error.message} ${error.hint}`;
  }
}
