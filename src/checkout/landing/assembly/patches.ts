// Works out what of a handoff is the task's to bring, beside its commits.

import type { FileChange } from "../../../core/measurement/kept-content.ts";
import type { LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import type { FileTree } from "../../content/content.ts";
import { ContentStore } from "../../content/content-store.ts";
import { GitObjects, SUBMODULE_MODE } from "../../content/git-files.ts";
import { FILE_MODES } from "../../snapshot/snapshot.ts";
import { hasChange, holdsChange, idAt, landableChanges, undone } from "../../task-commits/changes.ts";
import type { EarlierLanding } from "../../task-commits/locate.ts";
import { blobWriter } from "./blob-writer.ts";
import type { Clone } from "./clone.ts";
import type { HandoffContent, Unlandable } from "./handoff-content.ts";
import type { Inherited } from "./inherited.ts";
import { type FileEntries, type FileEntry, type Patch, treeOf, withFiles } from "./merges.ts";

const entryOf = (path: string, id: string | null, ...among: (FileTree | null)[]): FileEntry =>
  id === null ? undefined : { id, mode: among.find((files) => files?.has(path))?.get(path)?.mode ?? FILE_MODES.plain };

export const entriesOf = (inherited: readonly Inherited[], { files, kept }: HandoffContent): FileEntries =>
  new Map(inherited.map(({ path, id }) => [path, entryOf(path, id, files, kept)]));

/** The edits that the head lacks. Of the uncommitted files that the task started on, `taken` go with them and `left` do not. */
export async function uncommittedPatch(
  { repository, call }: Clone,
  { code }: LandingSubject,
  content: HandoffContent,
  { taken, left }: Record<"taken" | "left", readonly Inherited[]>,
): Promise<Patch | Unlandable | null> {
  const { head, files, kept } = content;
  const changes = [
    ...landableChanges(code).filter((change) => !holdsChange(files, change)),
    ...taken.flatMap(({ path, under, id, isChanged }): FileChange[] =>
      isChanged ? [] : [{ path, before: under, after: id }],
    ),
  ];
  const from = entriesOf(
    left.filter(({ isChanged }) => isChanged),
    content,
  );
  if (changes.length + from.size === 0) return null;

  const submodules = [...((await new GitObjects(call).tree(head)) ?? [])].filter(
    ([, { mode }]) => mode === SUBMODULE_MODE,
  );
  const [blobs, to] = [blobWriter(repository, call), new Map<string, FileEntry>()];
  for (const change of changes) {
    const { path, after, modes } = change;
    const [submodule] = submodules.find(([folder]) => path.startsWith(`${folder}/`)) ?? [];
    if (submodule) return { problem: `changes the submodule ${submodule}, which no commit here records` };
    const mode = modes?.after ?? entryOf(path, after, files, kept)?.mode ?? FILE_MODES.plain;
    const id = after === null ? null : await blobs.writeAfter(code, change, mode);
    if (id === undefined) {
      const why = code.omitted.includes(path) ? "was too big to keep" : "holds a secret or has been erased";
      return {
        problem: `has not committed ${path}, which ${why}. Commit it as it was handed off, if it belongs in the history`,
      };
    }
    to.set(path, id === null ? undefined : { id, mode });
  }
  const treeWith = (entries: FileEntries) =>
    entries.size === 0 ? treeOf(head, call) : withFiles(repository, head, entries, call);
  return { from: await treeWith(from), to: await treeWith(to) };
}

/**
 * What the branch has of an earlier handoff of the same task. Git's merge base lacks that after a squash, and still has
 * it after a revert, so that a plain merge would keep what the rework removes, or leave out what it brings again.
 */
export async function versionsLanded(
  { repository, call }: Clone,
  { code, reverted }: EarlierLanding,
  { files, kept }: HandoffContent,
  base: FileTree,
): Promise<FileEntries> {
  const [writer, blobs] = [blobWriter(repository, call), await new ContentStore(repository, call.env).blobs([])];
  const versions = new Map<string, FileEntry>();
  for (const change of landableChanges(code)) {
    const { path } = change;
    if (reverted !== (await hasChange(blobs, idAt(base, path), change))) continue;
    const wanted = reverted ? undone(change) : change;
    const mode = wanted.modes?.after ?? entryOf(path, "", base, files, kept)?.mode ?? FILE_MODES.plain;
    const id = wanted.after === null ? null : await writer.writeAfter(code, wanted, mode);
    if (id !== undefined) versions.set(path, id === null ? undefined : { id, mode });
  }
  return versions;
}
