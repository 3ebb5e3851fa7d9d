// Finds the newest commit that a handoff covers.

import type { CodeLocation } from "../../../core/measurement/kept-content.ts";
import type { LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import { once } from "../../../util/lazy/lazy.ts";
import { filesOfCommit } from "../../base/checked-out.ts";
import { isAncestor } from "../../base/integration.ts";
import { changedPathsOrModes, type FileTree } from "../../content/content.ts";
import { ContentStore } from "../../content/content-store.ts";
import { GitObjects } from "../../content/git-files.ts";
import { holdsChange, idAt, landableChanges } from "../../task-commits/changes.ts";
import { loggedCommits } from "../../task-commits/trailers.ts";
import type { Clone } from "./clone.ts";
import { treeOf } from "./merges.ts";

export interface HandoffContent {
  head: string;
  files: FileTree;
  /** All that was handed off. It is null if that is just `head`, or was kept elsewhere. */
  kept: FileTree | null;
}

/** Why a handoff cannot be turned into commits here. It completes a sentence that begins with the task. */
export interface Unlandable {
  problem: string;
}

/** How many of the commits after a handoff are searched for the one that committed it. */
const LATER_COMMITS = 20;

export async function handoffContent(
  clone: Clone,
  { code, baseline }: LandingSubject,
): Promise<HandoffContent | Unlandable> {
  const { repository, call } = clone;
  if (code.base === null) return { problem: "was handed off before the repository's first commit" };
  const objects = new GitObjects(call);
  const keptFiles = once(() => new ContentStore(repository, call.env).filesOf(code));
  // If the branch has been deleted and its commits pruned, the kept content is all that is left.
  const isPruned = async () => (await objects.commitsAtHand([code.base as string])).size === 0 && (await keptFiles());
  const first = (await rewrittenCommit(clone, code, code.base)) || ((await isPruned()) && baseline?.base) || code.base;
  const files = await filesOfCommit(first, objects);
  if (!files)
    return {
      problem: `is on ${code.branch ?? "no branch"}, at ${first.slice(0, 7)}, which this clone has not fetched. If it has been rebased since, hand it off again`,
    };
  if (isWhole(code, await treeOf(first, call))) return { head: first, files, kept: null };
  if (code.changes.length < code.changes_total) return { problem: "changes too many files to land uncommitted" };

  const content = await withLaterCommits(clone, code, { head: first, files, kept: await keptFiles() });
  return content.kept || holdsAll(content.files, code)
    ? content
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

/** Holders often commit just after the handoff. Those commits land, as far as they have nothing but what was handed off. */
async function withLaterCommits(clone: Clone, code: CodeLocation, content: HandoffContent): Promise<HandoffContent> {
  const { head, files, kept } = content;
  const tips = tipsOf(clone, code).filter((tip) => tip !== head);
  if (tips.length === 0) return content;
  const later = await loggedCommits(["--reverse", "--topo-order", "--ancestry-path", ...tips, `^${head}`], clone.call);
  const own = new Map(code.changes.map((change) => [change.path, change]));
  let covered = content;
  for (const { commit } of later.slice(0, LATER_COMMITS)) {
    const now = (await filesOfCommit(commit, new GitObjects(clone.call))) as FileTree;
    const changed = changedPathsOrModes(files, now);
    const wasHandedOff = (path: string) => {
      const change = own.get(path);
      return change ? holdsChange(now, change) : kept !== null && idAt(kept, path) === idAt(now, path);
    };
    const addsSome = changed.length > changedPathsOrModes(files, covered.files).length;
    if (addsSome && changed.every(wasHandedOff)) covered = { head: commit, files: now, kept };
  }
  return covered;
}
