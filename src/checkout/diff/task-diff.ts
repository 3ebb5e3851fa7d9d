import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { FileDiff } from "../../core/measurement/file-diff.ts";
import type { FileChange } from "../../core/measurement/kept-content.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { once } from "../../util/lazy/lazy.ts";
import { countFitting, plural } from "../../util/text/text.ts";
import { fetchTask } from "../workspace/fetch-task.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { compareFiles, NO_LINES } from "./file-diff.ts";

export interface TaskDiff {
  task: string;
  /** How many files the task changed. If there are very many, a handoff records only the first of them. */
  total: number;
  complete: boolean;
  items: FileDiff[];
  more: string | null;
}

/** Diffs a handoff from its stored content, so it works for uncommitted changes and after the branch has moved on. */
export async function diffTask(
  workspace: Workspace,
  input: { task: string; full?: boolean | undefined },
): Promise<Reply<TaskDiff>> {
  const { id, handoff, notices } = await fetchTask(workspace, input.task);
  if (!handoff?.code) {
    const message = handoff ? `${id} was handed off without a checkout.` : `${id} has not been handed off.`;
    throw new VouchError("wrong_status", message, `See where it stands with: vouch show ${id}`);
  }
  const { changes: named, changes_total: total } = handoff.code;
  const { changes } =
    named.length < total ? await workspace.ledger.call("handoff_changes", { task: id }) : { changes: named };
  // Each file takes at least a byte of the reply.
  const shown = input.full ? changes : changes.slice(0, LIMITS.replyBytes);

  const items: FileDiff[] = [];
  let room = input.full ? Number.POSITIVE_INFINITY : LIMITS.replyBytes;
  let isCut = false;
  for await (const file of filesOf(workspace, { task: id, handoff: handoff.id }, shown)) {
    room -= Buffer.byteLength(`${file.path} (${file.change}) ${file.reason}`);
    const lines = file.lines.slice(0, countFitting(file.lines, room));
    room -= Buffer.byteLength(lines.join("\n"));
    isCut = room < 0 || lines.length < file.lines.length;
    if (room >= 0) items.push({ ...file, lines });
    if (isCut) break;
  }
  const more = isCut ? `vouch diff ${id} --full` : null;
  return { task: id, total, complete: !isCut && items.length === total, items, more, notices };
}

/** Where this machine lacks a file's content, it takes the lines that the handoff brought to the ledger. */
async function* filesOf(
  workspace: Workspace,
  of: { task: string; handoff: number },
  changes: readonly FileChange[],
): AsyncGenerator<FileDiff> {
  const stored = once(async () => {
    const { files } = await workspace.ledger.call("handoff_diff", of);
    return new Map(files?.map((file) => [file.path, file]));
  });
  for await (const here of compareFiles(workspace, changes)) {
    const brought = here.reason === NO_LINES.elsewhere && (await stored()).get(here.path);
    if (!brought) {
      yield here;
      continue;
    }
    // This machine may know a secret that the other did not.
    const lines = brought.lines.map((await workspace.secrets()).mask);
    const lacks =
      brought.cut > 0 && `${NO_LINES.elsewhere}, and the ledger lacks its last ${plural(brought.cut, "line")}`;
    yield { ...here, lines, reason: lacks || brought.reason };
  }
}
