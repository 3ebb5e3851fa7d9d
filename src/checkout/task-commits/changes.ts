// Tells whether some version of a file has what a handoff did to it.

import { LIMITS } from "../../core/input/limits.ts";
import type { CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import { includesChange } from "../../util/text/includes-change.ts";
import { changedPaths, type FileTree } from "../content/content.ts";
import type { KeptBlobs } from "../content/kept-file.ts";

/** The id that the project's git gives to what a change left. */
export const committedId = ({ after, in_git }: FileChange): string | null => in_git?.after ?? after;

export const idAt = (files: FileTree, path: string): string | null => files.get(path)?.id ?? null;

export function holdsChange(files: FileTree, change: FileChange): boolean {
  const hasMode = !change.modes || files.get(change.path)?.mode === change.modes.after;
  return idAt(files, change.path) === committedId(change) && hasMode;
}

/** No landing brings a file of credentials that its holder has not committed. */
export const landableChanges = ({ changes }: Pick<CodeLocation, "changes">): FileChange[] =>
  changes.filter(({ path }) => !isCredentialFile(path));

export const changesBetween = (before: FileTree, after: FileTree): FileChange[] =>
  changedPaths(before, after).map((path) => ({ path, before: idAt(before, path), after: idAt(after, path) }));

export const undone = ({ path, before, after }: FileChange): FileChange => ({ path, before: after, after: before });

/** Whether the version `id` has the change, among any others. */
export async function hasChange(blobs: KeptBlobs, id: string | null, change: FileChange): Promise<boolean> {
  const { path, before, after } = change;
  if (id === committedId(change) || id === after) return true;
  if (id === null || after === null || id === before) return false;
  const [old, now, current] = await Promise.all([before, after, id].map((one) => textOf(blobs, one, path)));
  return old !== undefined && now !== undefined && current !== undefined && includesChange(old, now, current);
}

/** Whether these files have all of the changes taken back. */
export async function isReverted(blobs: KeptBlobs, files: FileTree, changes: readonly FileChange[]): Promise<boolean> {
  const edits = changes.filter(({ before, after }) => before !== after);
  for (const change of edits) if (!(await hasChange(blobs, idAt(files, change.path), undone(change)))) return false;
  return edits.length > 0;
}

/** What a later handoff of the same task changes of an earlier one. Both count from the task's start. */
export function rework(earlier: readonly FileChange[], later: readonly FileChange[]): FileChange[] {
  const [was, is] = [earlier, later].map((changes) => new Map(changes.map((change) => [change.path, change])));
  const dropped = earlier.filter(({ path }) => !is?.has(path)).map(undone);
  const kept = later.map((change) => ({ ...change, before: (was?.get(change.path) ?? undone(change)).after }));
  return [...kept, ...dropped].filter(({ before, after, modes }) => before !== after || modes);
}

/** It is undefined for a file that is not at hand, or cannot be compared by lines. */
async function textOf(blobs: KeptBlobs, id: string | null, path: string): Promise<string | undefined> {
  if (id === null) return "";
  if ((await blobs.size(id, path)) > LIMITS.comparedFileBytes) return undefined;
  const { state, bytes } = await blobs.find(id, path);
  return state === "exact" && !bytes.includes(0) ? bytes.toString("latin1") : undefined;
}
