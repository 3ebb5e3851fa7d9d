// Moves the local branch, and the checkout that has it, without touching uncommitted work.

import { existsSync, readdirSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { CodeLocation } from "../../core/measurement/kept-content.ts";
import { textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import { askGit, type GitCall, git, gitFailure, spawnGit } from "../../system/git/git.ts";
import { includesChange } from "../../util/text/includes-change.ts";
import { someOf } from "../../util/text/text.ts";
import { type ContentFile, changedPathsOrModes, type FileTree } from "../content/content.ts";
import { GitObjects, SUBMODULE_MODE } from "../content/git-files.ts";
import { ProjectGit } from "../content/project-git.ts";
import { gitDirOf, type Repository, repositoryAt } from "../repository/repository.ts";
import { hashFile, readBlob, statFile } from "../snapshot/blob.ts";
import { bytePath, displayPath } from "../snapshot/byte-paths.ts";
import { idOf, modeOf } from "../snapshot/snapshot.ts";
import { committedId } from "../task-commits/changes.ts";
import { indexInfo } from "./assembly/merges.ts";

export interface Move {
  branch: string;
  /** Null if the branch is to be made. */
  from: string | null;
  to: string;
  /** The handoffs that land. One that was made in the branch's own checkout is still there, uncommitted. */
  handoffs: readonly CodeLocation[];
  runsHooks: boolean;
}

/** The checkout of the branch, and what to do about its uncommitted files that the move changes. */
interface Following {
  call: GitCall;
  /** Their entries in the new commit. Once the index has those, git leaves the files alone. */
  staged: Map<string, ContentFile | undefined>;
  /** Those among them that hold only work which lands, and so take the merged version. */
  replaced: string[];
}

/** Throws if the move would touch uncommitted work. Returns what the branch's checkout needs, if there is one. */
export async function planMove(repository: Repository, move: Move, call: GitCall): Promise<Following | undefined> {
  const ref = `refs/heads/${move.branch}`;
  requireNoRebase(repository, ref);
  const root = move.from === null ? undefined : await checkoutOf(ref, call);
  return root === undefined ? undefined : planFollowing(move, { ...call, cwd: root });
}

const FAST_FORWARD = "merge --quiet --ff-only --no-squash --no-autostash --no-overwrite-ignore --no-verify-signatures";

/** Returns false, with nothing moved, if the branch is no longer at `from`. */
export async function moveBranch(repository: Repository, move: Move, call: GitCall): Promise<boolean> {
  const { branch, from, to, runsHooks } = move;
  const ref = `refs/heads/${branch}`;
  const isUnmoved = async () => (await askGit(["rev-parse", "--quiet", "--verify", ref], call)) === from;
  if (!(await isUnmoved())) return false;
  const following = await planMove(repository, move, call);
  if (following) await stage(following, to);
  if (!(await isUnmoved())) return false;

  // One process moves the branch and its files, and a kill of Vouch does not reach it. So they never part.
  const args = following
    ? [...FAST_FORWARD.split(" "), to]
    : ["update-ref", "-m", "merge: vouch land", ref, to, from ?? ""];
  const there = following?.call ?? call;
  const exit = await spawnGit([...(runsHooks ? [] : ["-c", `core.hooksPath=${devNull}`]), ...args], {
    ...there,
    isDetached: true,
  });
  if (exit.status === 0 || !(await isUnmoved())) return exit.status === 0;
  throw await gitFailure({ ...exit, stderr: exit.stderr.replace(/\s+/g, " ") }, there);
}

async function checkoutOf(ref: string, call: GitCall): Promise<string | undefined> {
  const records = (await git(["worktree", "list", "--porcelain", "-z"], call)).toString().split("\0\0");
  return records
    .map((record) => record.split("\0"))
    .filter((fields) => fields.includes(`branch ${ref}`))
    .map(([first = ""]) => first.replace(/^worktree /, ""))
    .find((root) => repositoryAt(root));
}

/** A rebase leaves its branch where it was until it ends, and then cannot end if that has moved. */
function requireNoRebase({ commonDir }: Repository, ref: string): void {
  const linked = unlessDiskFails(() => readdirSync(join(commonDir, "worktrees"))) ?? [];
  const folders = [commonDir, ...linked.map((name) => join(commonDir, "worktrees", name))];
  const names = folders.flatMap((folder) =>
    ["rebase-merge", "rebase-apply"].map((one) => join(folder, one, "head-name")),
  );
  if (names.some((file) => textOrEmpty(file).trim() === ref))
    throw new VouchError(
      "conflict",
      `${ref} is being rebased, so nothing has landed.`,
      "Finish the rebase, and land again.",
    );
}

async function planFollowing({ branch, from, to, handoffs }: Move, call: GitCall): Promise<Following> {
  const root = call.cwd;
  if (["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"].some((name) => existsSync(join(gitDirOf(root), name))))
    throw new VouchError(
      "conflict",
      `A merge is under way in ${root}, so nothing has landed.`,
      "Finish it, and land again.",
    );
  const [trees, status] = await Promise.all([
    new GitObjects(call).trees(from as string, to),
    git(["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules"], call),
  ]);
  const [before, after] = trees as [FileTree, FileTree];
  const states = new Map(
    [...status.toString("latin1").matchAll(/(..) ([^\0]+)\0/g)].map(([, state = "", path = ""]) => [
      displayPath(path),
      state,
    ]),
  );
  const dirty = changedPathsOrModes(before, after).filter((path) => states.has(path));
  const handedOff = handoffs.flatMap(({ worktree, changes }) => (worktree === root ? changes : []));
  const indexed = dirty.length > 0 ? await indexOf(call) : new Map<string, string>();

  const following: Following = { call, staged: new Map(), replaced: [] };
  const blocking: string[] = [];
  for (const path of dirty) {
    const [old, next, here] = [before.get(path), after.get(path), await fileOnDisk(path, call)];
    const wasHandedOff = (id: string | undefined) =>
      handedOff.some((one) => one.path === path && committedId(one) === (id ?? null));
    const texts = await Promise.all([old, next, here].map(textOf));
    const includes = (change: 1 | 2, within: 1 | 2) =>
      !texts.includes(undefined) && includesChange(texts[0] ?? "", texts[change] ?? "", texts[within] ?? "");
    const losesStaged = ![old?.id, next?.id, here?.id].includes(indexed.get(path)) && !wasHandedOff(indexed.get(path));
    const hasLanding = here?.id === next?.id || wasHandedOff(next?.id) || includes(1, 2);
    const isLanded = wasHandedOff(here?.id) && includes(2, 1);
    if (losesStaged || !(hasLanding || isLanded)) blocking.push(path);
    else if (here?.id !== next?.id && isLanded) following.replaced.push(path);
    following.staged.set(path, next);
  }
  if (blocking.length === 0) return following;
  throw new VouchError(
    "conflict",
    `${branch} has uncommitted changes in ${root} that the landing would touch: ${someOf(blocking)}. Nothing has landed.`,
    "Commit or stash them, or check out another branch there. Then land again, which reuses the runs.",
  );
}

async function indexOf(call: GitCall): Promise<Map<string, string>> {
  const listing = (await git(["ls-files", "-z", "--stage"], call)).toString("latin1");
  return new Map(
    [...listing.matchAll(/\d+ (\w+) \d\t([^\0]+)\0/g)].map(([, id = "", path = ""]) => [displayPath(path), id]),
  );
}

/** Its id is the one that it would be committed with. */
async function fileOnDisk(path: string, { cwd: root, env }: GitCall): Promise<ContentFile | undefined> {
  const stats = statFile(root, bytePath(path));
  const entry = stats && hashFile(root, bytePath(path), stats);
  if (!entry) return undefined;
  const id = (await new ProjectGit(repositoryAt(root) as Repository, env).idsOf([entry])).get(path) ?? idOf(entry);
  return { id, mode: modeOf(entry), size: () => stats.size, read: async () => readBlob(root, entry) };
}

async function textOf(file: ContentFile | undefined): Promise<string | undefined> {
  if (!file) return "";
  const isSmall = file.mode !== SUBMODULE_MODE && (await file.size()) <= LIMITS.comparedFileBytes;
  return isSmall ? (await file.read()).toString("latin1") : undefined;
}

/** If Vouch is killed after this, the checkout has some of the landing as staged changes, and nothing is lost. */
async function stage({ call, staged, replaced }: Following, commit: string): Promise<void> {
  const whole = (args: string[], input: Buffer[]) => git(args, { ...call, input, isDetached: true });
  if (staged.size > 0)
    await whole(["update-index", "--add", "--replace", "-z", "--index-info"], indexInfo(staged, commit));
  const paths = Buffer.from(replaced.map((path) => `${bytePath(path)}\0`).join(""), "latin1");
  if (replaced.length > 0) await whole(["checkout-index", "--force", "--index", "-z", "--stdin"], [paths]);
}
