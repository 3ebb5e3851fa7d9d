// A handoff holds more than its task's own change: whatever the task started on. This lists that, file by file.

import { posix } from "node:path";
import { isCredentialFile } from "../../../core/secrets/credential-files.ts";
import type { LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import { once } from "../../../util/lazy/lazy.ts";
import { mergeBase } from "../../base/integration.ts";
import { SameContent } from "../../base/same-content.ts";
import { changedPaths, type FileTree } from "../../content/content.ts";
import { ContentStore } from "../../content/content-store.ts";
import { idAt, landableChanges } from "../../task-commits/changes.ts";
import { blobWriter } from "./blob-writer.ts";
import type { Clone } from "./clone.ts";
import type { HandoffContent } from "./handoff-content.ts";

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

/** The merge base. */
interface Base {
  commit: string;
  files: FileTree;
}

/** Of a branch, which has no `subject`, everything is listed. */
export async function inheritedBy(
  clone: Clone,
  subject: LandingSubject | null,
  content: HandoffContent,
  base: Base,
): Promise<Inherited[]> {
  const { files } = content;
  const start = await startOf(clone, subject, base);
  const starts = subject ? await startsOf(clone, subject, files, start) : new Map<string, Start>();
  const inherited: Inherited[] = [];
  const add = (path: string, id: string | null, under: FileTree, isCommitted: boolean) => {
    if (id !== idAt(under, path))
      inherited.push({ path, id, under: idAt(under, path), isCommitted, isChanged: starts.has(path) });
  };
  const committed = new Set(changedPaths(base.files, files));
  for (const path of committed)
    if (!starts.has(path) && idAt(files, path) !== idAt(start.acceptedThen, path))
      add(path, idAt(files, path), base.files, true);
  for (const [path, { id, isCommittedOver, wasDirty, wasAhead }] of starts) {
    if (committed.has(path) && (wasAhead || (wasDirty && isCommittedOver)))
      add(path, isCommittedOver ? id : idAt(files, path), base.files, true);
    if (wasDirty && !(committed.has(path) && isCommittedOver)) add(path, id, files, false);
  }
  for (const path of await otherUncommitted(clone, content, starts))
    add(path, idAt(content.kept as FileTree, path), files, false);
  return inherited;
}

/** A file that the task changed, as it was at the start. */
interface Start {
  id: string | null;
  /** Whether it had uncommitted edits then, and whether it had commits that the base lacks. */
  wasDirty: boolean;
  wasAhead: boolean;
  /** Whether a commit since then has changed it, and so taken along what was uncommitted. */
  isCommittedOver: boolean;
}

/** The commit that the task started on, and the newest of its history that the base has. */
async function startOf({ filesAt, call }: Clone, subject: LandingSubject | null, base: Base) {
  const first = subject?.baseline?.base ?? base.commit;
  const accepted = first === base.commit ? first : await mergeBase(first, [base], call);
  return {
    atStart: (await filesAt(first)) ?? base.files,
    acceptedThen: (accepted && (await filesAt(accepted))) || base.files,
  };
}

async function startsOf(
  { repository, call }: Clone,
  { code, baseline }: LandingSubject,
  files: FileTree,
  { atStart, acceptedThen }: Awaited<ReturnType<typeof startOf>>,
) {
  const kept = once(async () => baseline && new ContentStore(repository, call.env).filesOf(baseline));
  const starts = new Map<string, Start>();
  for (const { path, before } of landableChanges(code)) {
    const clean = idAt(atStart, path);
    let id = clean;
    // `before` also has what was merged in during the task, so the start itself is read from kept content.
    const started = before === clean || baseline?.is_base ? null : await kept();
    if (started && idAt(started, path) !== clean) {
      const file = started.get(path);
      id = file ? ((await blobWriter(repository, call).writeKept(file.id, path, file.mode)) ?? clean) : null;
    }
    const [wasAhead, isCommittedOver] = [idAt(acceptedThen, path) !== clean, idAt(files, path) !== clean];
    starts.set(path, { id, wasDirty: id !== clean, wasAhead, isCommittedOver });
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
