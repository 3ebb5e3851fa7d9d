import { VouchError } from "../../core/errors/errors.ts";
import type { ShownChange } from "../../core/measurement/model-facts.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { ReviewedChange } from "../../ledger/judging/change-review.ts";
import { NO_LINES } from "../diff/file-diff.ts";
import { diffTask } from "../diff/task-diff.ts";
import { projectProfiles } from "../project/project-profiles.ts";
import { fetchTask } from "../workspace/fetch-task.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { consult, judgeOf } from "./consultation.ts";

/** Refuses a diff with text missing from it, since the model would pass what it has not seen. */
async function wholeDiff(workspace: Workspace, task: string): Promise<Reply<Pick<ShownChange, "files">>> {
  const { items, complete, notices } = await diffTask(workspace, { task, full: true });
  const elsewhere = items.find(({ reason }) => reason?.startsWith(NO_LINES.elsewhere));
  if (elsewhere) {
    const message = `What ${task} made of ${elsewhere.path} is not on this machine.`;
    throw new VouchError("not_found", message, "Ask on the machine where it was handed off.");
  }
  if (!complete) {
    const hint = "Nothing is left out to make it fit. Split the task, or review it yourself.";
    throw new VouchError("too_large", `${task} changed too many files.`, hint);
  }
  const files = items.map(({ lines, reason, ...file }) => ({
    ...file,
    diff: reason === null || reason === NO_LINES.same ? lines.join("\n") : null,
  }));
  return { files, notices };
}

export async function reviewChange(
  workspace: Workspace,
  input: { task: string; profile?: string | undefined },
  profiles = projectProfiles(workspace.checkout?.root ?? workspace.cwd, workspace.env),
): Promise<Reply<ReviewedChange>> {
  const { ledger } = workspace;
  const profile = profiles.choose(input.profile);
  // The handoff is read before its diff, so that the ledger notices if another takes its place in between.
  const { id: task, handoff, notices } = await fetchTask(workspace, input.task);
  const diff = await wholeDiff(workspace, task);
  const asked = { judge: judgeOf(profile), handoff: handoff?.id ?? 0, files: diff.files };
  const reviewed = await consult<ReviewedChange, string>(workspace, {
    purpose: "change-review",
    profile,
    begin: () => ledger.call("begin_change_review", { task }, { measured: asked }),
    finish: (answered) => ledger.call("finish_change_review", { task }, { measured: { ...asked, ...answered } }),
  });
  return { ...reviewed, notices: [...notices, ...diff.notices, ...reviewed.notices] };
}
