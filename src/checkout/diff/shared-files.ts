// A task's change counts from its first start. So in a checkout that served other tasks meanwhile, it holds their changes too.

import type { StoredFile } from "../../core/measurement/file-diff.ts";
import type { CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import { grouped } from "../../util/text/text.ts";
import type { Workspace } from "../workspace/workspace.ts";

type Sharing = Pick<StoredFile, "shared_with" | "is_others">;

/** Gives the function that says which other handoffs have a part in a file's change. */
export async function sharingOf({ ledger }: Workspace, task: string, { machine, worktree }: CodeLocation) {
  const { items } = await ledger.call("changes_beside", { task, machine, worktree });
  const editsOf = grouped(
    items.flatMap((other) => other.changes.map((change) => ({ ...change, task: other.task }))),
    ({ path }) => path,
  );
  return ({ path, before, after, modes }: FileChange): Sharing => {
    const edits = editsOf(path);
    if (edits.length === 0) return {};
    const reached = edits.reduce((version, edit) => (edit.before === version ? edit.after : version), before);
    return { shared_with: edits.map((edit) => edit.task), ...(reached === after && !modes && { is_others: true }) };
  };
}
