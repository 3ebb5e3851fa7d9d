// Turns a handoff into objects of the project's git: the holder's commits up to it, and what was not committed.

import type { CodeLocation, FileChange } from "../../../core/measurement/kept-content.ts";
import { isCredentialFile } from "../../../core/secrets/credential-files.ts";
import type { LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import type { GitCall } from "../../../system/git/git.ts";
import { once } from "../../../util/lazy/lazy.ts";
import { filesOfCommit } from "../../base/checked-out.ts";
import { type Branches, isAncestor } from "../../base/integration.ts";
import { SameContent } from "../../base/same-content.ts";
import { type ContentFile, changedPathsOrModes, type FileTree } from "../../content/content.ts";
import { ContentStore } from "../../content/content-store.ts";
import { GitObjects, SUBMODULE_MODE } from "../../content/git-files.ts";
import type { Repository } from "../../repository/repository.ts";
import { FILE_MODES } from "../../snapshot/snapshot.ts";
import { holdsChange, landableChanges } from "../../task-commits/locate.ts";
import { loggedCommits } from "../../task-commits/trailers.ts";
import { blobWriter } from "./blob-writer.ts";
import { type Patch, treeOf, withFiles } from "./merges.ts";

export interface HandoffCommits {
  head: string;
  /** The task's own edits that `head` lacks. */
  uncommitted: Patch | null;
  /** The uncommitted files that it started on, each by its path and id. Nobody has reviewed those as its change. */
  inherited: Map<string, string>;
  /** The uncommitted files that do not land with it. */
  leftOut: string[];
}

/** Why a handoff cannot be turned into commits here. It completes a sentence that begins with the task. */
export interface Unlandable {
  problem: string;
}

export interface Clone {
  repository: Repository;
  call: GitCall;
  branches: Branches;
}

/** How many of the commits after a handoff are searched for the one that committed it. */
const LATER_COMMITS = 20;

export const committed = (head: string): HandoffCommits => ({
  head,
  uncommitted: null,
  inherited: new Map(),
  leftOut: [],
});

export async function handoffCommits(clone: Clone, subject: LandingSubject): Promise<HandoffCommits | Unlandable> {
  const { repository, call } = clone;
  const { code, baseline } = subject;
  if (code.base === null) return { problem: "was handed off before the repository's first commit" };
  const objects = new GitObjects(call);
  const rewritten = await rewrittenCommit(clone, code, code.base);
  if (rewritten) return committed(rewritten);
  const keptFiles = once(() => new ContentStore(repository, call.env).filesOf(code));
  // If the branch has been deleted and its commits pruned, the kept content is all that is left.
  const isPruned = (await objects.commitsAtHand([code.base])).size === 0 && (await keptFiles()) !== null;
  const head = (isPruned && baseline?.base) || code.base;
  const files = await filesOfCommit(head, objects);
  if (!files) return { problem: `is on ${code.branch ?? head.slice(0, 7)}, which this clone has not fetched` };
  if (isWhole(code, await treeOf(head, call))) return committed(head);
  if (code.changes.length < code.changes_total) return { problem: "changes too many files to land uncommitted" };

  const later = await laterCommit(clone, code, head, files);
  if (later) return committed(later);
  const kept = await keptFiles();
  if (kept) return withUncommitted(clone, subject, { head, files, kept, objects });
  return holdsAll(files, code)
    ? committed(head)
    : { problem: `was not committed, and its content is kept on ${code.machine}, in ${code.worktree}` };
}

const isWhole = (code: CodeLocation, tree: string) => code.omitted.length === 0 && tree === code.tree;

const holdsAll = (files: FileTree, code: CodeLocation) =>
  landableChanges(code).every((change) => holdsChange(files, change));

const tipsOf = ({ branches }: Clone, code: CodeLocation) =>
  branches.named(code.branch ?? "").map(({ commit }) => commit);

/** A holder may have rewritten the branch to take something out of its history. If its content is the same, that lands. */
async function rewrittenCommit(clone: Clone, code: CodeLocation, head: string): Promise<string | undefined> {
  const [local] = tipsOf(clone, code);
  if (local === undefined || local === head || (await isAncestor(head, local, clone.call))) return undefined;
  const latest = await loggedCommits([`--max-count=${LATER_COMMITS}`, local], clone.call);
  return latest.findLast(({ tree }) => isWhole(code, tree))?.commit;
}

/** Holders often commit just after the handoff. That commit lands, if it has the handoff's content and nothing else. */
async function laterCommit(clone: Clone, code: CodeLocation, head: string, before: FileTree) {
  const tips = tipsOf(clone, code).filter((tip) => tip !== head);
  if (tips.length === 0) return undefined;
  const later = await loggedCommits(["--reverse", "--topo-order", "--ancestry-path", ...tips, `^${head}`], clone.call);
  const exact = later.find(({ tree }) => isWhole(code, tree));
  if (exact) return exact.commit;

  const own = new Set(code.changes.map(({ path }) => path));
  for (const { commit } of holdsAll(before, code) ? [] : later.slice(0, LATER_COMMITS)) {
    const files = await filesOfCommit(commit, new GitObjects(clone.call));
    if (files && holdsAll(files, code) && changedPathsOrModes(before, files).every((path) => own.has(path)))
      return commit;
  }
  return undefined;
}

interface Contents {
  head: string;
  /** Those of `head`, and those of the handoff. */
  files: FileTree;
  kept: FileTree;
  objects: GitObjects;
}

type Entry = Pick<ContentFile, "id" | "mode"> | undefined;

async function withUncommitted(clone: Clone, { code, baseline }: LandingSubject, contents: Contents) {
  const { repository, call } = clone;
  const { head, files, kept, objects } = contents;
  const atStart = (baseline?.base && (await filesOfCommit(baseline.base, objects))) || files;
  const submodules = [...((await objects.tree(head)) ?? [])].filter(([, { mode }]) => mode === SUBMODULE_MODE);
  const blobs = blobWriter(repository, code, call);
  const [from, to, inherited] = [new Map<string, Entry>(), new Map<string, Entry>(), new Map<string, string>()];

  for (const change of landableChanges(code)) {
    const { path, before, modes } = change;
    const file = files.get(path);
    if (!holdsChange(files, change)) {
      const [submodule] = submodules.find(([folder]) => path.startsWith(`${folder}/`)) ?? [];
      if (submodule) return { problem: `changes the submodule ${submodule}, which no commit here records` };
      const mode = modes?.after ?? file?.mode ?? kept.get(path)?.mode ?? FILE_MODES.plain;
      const id = change.after === null ? null : await blobs.writeAfter(change, mode);
      if (id === undefined) return { problem: whyNotKept(change) };
      to.set(path, id === null ? undefined : { id, mode });
    }
    // Edits that the file had before the task started are not the task's, unless they have been committed since.
    if (file?.id !== atStart.get(path)?.id || before === (file?.id ?? null)) continue;
    const mode = modes?.before ?? file?.mode ?? kept.get(path)?.mode ?? FILE_MODES.plain;
    const id = before === null ? null : await blobs.writeKept(before, path, mode);
    if (id === undefined || id === file?.id) continue;
    from.set(path, id === null ? undefined : { id, mode });
    if (before !== null) inherited.set(path, before);
  }

  const leftOut = await otherUncommitted(clone, code, contents);
  for (const path of leftOut) inherited.set(path, kept.get(path)?.id ?? "");
  if (from.size + to.size === 0) return { ...committed(head), inherited, leftOut };
  const treeWith = (entries: Map<string, Entry>) =>
    entries.size === 0 ? treeOf(head, call) : withFiles(repository, head, entries, call);
  return { head, uncommitted: { from: await treeWith(from), to: await treeWith(to) }, inherited, leftOut };
}

const whyNotKept = ({ path, too_big }: FileChange) =>
  `has not committed ${path}, which ${too_big ? "was too big to keep" : "holds a secret or has been erased"}. Commit it as it was handed off, if it belongs in the history`;

async function otherUncommitted({ repository, call }: Clone, code: CodeLocation, { files, kept }: Contents) {
  const own = new Set(landableChanges(code).map(({ path }) => path));
  const others = [...kept].flatMap(([path, { id }]) => (own.has(path) || files.get(path)?.id === id ? [] : path));
  const compared = others.filter((path) => !isCredentialFile(path));
  const areSame = await new SameContent(repository, call, true).among(
    compared.map((path) => [path, files.get(path), kept.get(path)]),
  );
  const same = new Set(compared.filter((_, index) => areSame[index]));
  return others.filter((path) => !same.has(path));
}
