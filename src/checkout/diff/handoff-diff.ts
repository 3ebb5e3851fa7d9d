import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { FileDiff, StoredFile } from "../../core/measurement/file-diff.ts";
import type { CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { compareFiles } from "./file-diff.ts";
import { withMoves } from "./moves.ts";
import { sharingOf } from "./shared-files.ts";

/** Once this many characters of diff have been made, the other files are not compared. */
const MOST_COMPARED = 8 * LIMITS.diffBytes;

function counted(file: FileDiff): StoredFile {
  const count = (sign: string) => file.lines.filter((line) => line.startsWith(sign)).length;
  return { ...file, added: count("+"), removed: count("-"), cut: 0 };
}

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value)) + 1;

/** The smallest files get their room first, so that a lock file or a bundle does not crowd out the source. */
export function withinBytes(files: readonly StoredFile[], bytes: number): StoredFile[] {
  const sized = files.map((file) => ({ file, sizes: file.lines.map(bytesOf), kept: 0 }));
  let room = files.reduce((left, file) => left - bytesOf({ ...file, lines: [], cut: file.lines.length }), bytes - 1);
  const totals = new Map(sized.map((one) => [one, one.sizes.reduce((sum, size) => sum + size, 0)]));
  for (const one of sized.toSorted((a, b) => (totals.get(a) ?? 0) - (totals.get(b) ?? 0)))
    for (const size of one.sizes) {
      if (size > room) break;
      room -= size;
      one.kept++;
    }
  return sized.map(({ file, kept }) => ({ ...file, lines: file.lines.slice(0, kept), cut: file.lines.length - kept }));
}

async function compared(workspace: Workspace, task: string, code: CodeLocation): Promise<StoredFile[]> {
  const { changes } = code;
  const files: FileDiff[] = [];
  let length = 0;
  for await (const file of compareFiles(workspace, changes.slice(0, LIMITS.diffFiles))) {
    files.push(file);
    for (const line of file.lines) length += line.length;
    if (length > MOST_COMPARED) break;
  }
  const sharing = await sharingOf(workspace, task, code);
  return withMoves(files, changes).map((file, at) => ({ ...counted(file), ...sharing(changes[at] as FileChange) }));
}

/**
 * Gives the ledger the diff of a handoff that is about to be made, and returns its code with the size of the change.
 * If that fails, the handoff goes on without a diff.
 */
export async function bringDiff(
  workspace: Workspace,
  task: string,
  located: CodeLocation,
): Promise<{ code: CodeLocation; notices: Notice[] }> {
  if (located.changes_total === 0) return { code: { ...located, added: 0, removed: 0 }, notices: [] };
  let code = located;
  try {
    const files = await compared(workspace, task, code);
    const total = (side: "added" | "removed") =>
      files.reduce((sum, file) => sum + (file.is_others ? 0 : file[side]), 0);
    if (files.length === code.changes_total) code = { ...code, added: total("added"), removed: total("removed") };
    const measured = { commit: code.commit, files: withinBytes(files, LIMITS.diffBytes) };
    await workspace.ledger.call("store_diff", { task }, { measured });
    return { code, notices: [] };
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    const message = `The ledger lacks its diff, so only this machine can show it. ${error.message}`;
    return { code, notices: [{ code: "DIFF_NOT_STORED", message, next: `vouch diff ${task}` }] };
  }
}
