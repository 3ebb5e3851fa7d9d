// A handoff holds more than its task's own change: whatever the task started on. This lists that, file by file.

import { posix } from "node:path";
import { isCredentialFile } from "../../../core/secrets/credential-files.ts";
import type { LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import { filesOfCommit } from "../../base/checked-out.ts";
import { SameContent } from "../../base/same-content.ts";
import { changedPaths, type FileTree } from "../../content/content.ts";
import { ContentStore } from "../../content/content-store.ts";
import { GitObjects } from "../../content/git-files.ts";
import { FILE_MODES } from "../../snapshot/snapshot.ts";
import { idAt, landableChanges } from "../../task-commits/changes.ts";
import { blobWriter } from "./blob-writer.ts";
import type { Clone, HandoffContent } from "./handoff-content.ts";

export interface Inherited {
  path: string;
  /** The version that the task started on, and the one that this differs from. Null is no file. */
  id: string | null;
  under: string | null;
  /** Whether it is in the commits. Then, or if `isChanged`, the project's git has `id`. */
  isCommitted: boolean;
  /** Whether the task went on to change the file. */
  isChanged: boolean;
}

/** `base` has the files of the merge base. Of a branch, which has no `subject`, everything is listed. */
export async function inheritedBy(
  clone: Clone,
  subject: LandingSubject | null,
  content: HandoffContent,
  base: FileTree,
): Promise<Inherited[]> {
  const { files } = content;
  const starts = subject ? await startsOf(clone, subject, files, base) : new Map<string, Start>();
  const inherited: Inherited[] = [];
  const add = (path: string, id: string | null, under: FileTree, isCommitted: boolean) => {
    if (id !== idAt(under, path))
      inherited.push({ path, id, under: idAt(under, path), isCommitted, isChanged: starts.has(path) });
  };
  const committed = new Set(changedPaths(base, files));
  for (const path of committed) if (!starts.has(path)) add(path, idAt(files, path), base, true);
  for (const [path, { id, isCommittedOver }] of starts) {
    if (committed.has(path)) add(path, isCommittedOver ? id : idAt(files, path), base, true);
    if (!committed.has(path) || !isCommittedOver) add(path, id, files, false);
  }
  for (const path of await otherUncommitted(clone, content, starts))
    add(path, idAt(content.kept as FileTree, path), files, false);
  return inherited;
}

/** A file that the task changed, as it was at the start. */
interface Start {
  id: string | null;
  /** Whether a commit since then has changed it, and so taken along what was uncommitted. */
  isCommittedOver: boolean;
}

async function startsOf(
  { repository, call }: Clone,
  { code, baseline }: LandingSubject,
  files: FileTree,
  base: FileTree,
) {
  const atStart = (baseline?.base && (await filesOfCommit(baseline.base, new GitObjects(call)))) || files;
  const blobs = blobWriter(repository, call);
  const starts = new Map<string, Start>();
  let kept: FileTree | null | undefined;
  for (const { path, before } of landableChanges(code)) {
    let id = before;
    if (before !== null && before !== idAt(base, path) && before !== idAt(atStart, path)) {
      // `before` also has what was merged in during the task, and no such mixture is stored.
      kept ??= baseline && (await new ContentStore(repository, call.env).filesOf(baseline));
      const { id: started = before, mode = FILE_MODES.plain } = kept?.get(path) ?? {};
      id = (await blobs.writeKept(started, path, mode)) ?? idAt(atStart, path);
      if (id === idAt(atStart, path) && idAt(files, path) === idAt(base, path)) id = idAt(base, path);
    }
    starts.set(path, { id, isCommittedOver: idAt(files, path) !== idAt(atStart, path) });
  }
  return starts;
}

/** A file counts as deleted only if its folder is still there, since a sparse checkout leaves out whole folders. */
async function otherUncommitted(
  { repository, call }: Clone,
  { files, kept }: HandoffContent,
  own: ReadonlyMap<string, unknown>,
) {
  if (!kept) return [];
  const folders = new Set([...kept.keys()].map(posix.dirname));
  const differing = changedPaths(files, kept).filter((path) => !own.has(path) && folders.has(posix.dirname(path)));
  const compared = differing.filter((path) => !isCredentialFile(path));
  const areSame = await new SameContent(repository, call, true).among(
    compared.map((path) => [path, files.get(path), kept.get(path)]),
  );
  const same = new Set(compared.filter((_, index) => areSame[index]));
  return differing.filter((path) => !same.has(path));
}
