import { existsSync, realpathSync } from "node:fs";
import { devNull } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAncestor } from "../checkout/base/integration.ts";
import { presenceOf } from "../checkout/content/change-presence.ts";
import { linkDependencies } from "../checkout/content/installed-dependencies.ts";
import { loadProject } from "../checkout/project/project.ts";
import { BRANCH_PREFIX, gitDirOf, type Repository, repositoryAt } from "../checkout/repository/repository.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { messageOf, VouchError } from "../core/errors/errors.ts";
import type { CodeLocation } from "../core/measurement/kept-content.ts";
import type { Environment } from "../system/environment/environment.ts";
import { writeAtomically } from "../system/files/atomic-write.ts";
import { askGit, type GitCall, git, headCommit } from "../system/git/git.ts";
import { runProcess } from "../system/process/process.ts";
import { someOf } from "../util/text/text.ts";
import { taskBranch, workName, worktreesFolder } from "./branches.ts";
import { committing, mergeHead } from "./commit-work.ts";
import type { Confined } from "./confinement.ts";

// Manages a task's worktree and branch. Nothing here deletes a branch or an uncommitted change.

/** Hooks may be files of the checkout, where an agent's work may have landed. So none runs outside the sandbox. */
const WITHOUT_HOOKS = ["-c", `core.hooksPath=${devNull}`];

const hasBranch = async (branch: string, call: GitCall) =>
  (await askGit(["show-ref", "--verify", "--quiet", `refs/heads/${branch}`], call)) !== null;

/**
 * Returns the commit that branches start from. It also checks now that git can commit, before an agent's work is spent.
 */
export async function branchPoint({ root }: Repository, env: Environment): Promise<string> {
  const call = { cwd: root, env };
  const head = await headCommit(call);
  if (head === null) throw new VouchError("git_failed", "There is no commit to branch from.", "Make a first commit.");
  if ((await askGit(["var", "GIT_COMMITTER_IDENT"], call)) === null)
    throw new VouchError("git_failed", "git does not know whom to commit as.", "Set git's user.name and user.email.");
  return head;
}

/** Creates the task's worktree, still without files, or finds that of an earlier attempt. */
export async function openWorktree(
  repository: Repository,
  base: string,
  task: string,
  { checkout, env }: Workspace,
): Promise<Repository | { problem: string }> {
  const root = join(worktreesFolder(repository), workName(checkout, task));
  const refusal = !repositoryAt(root) && (await addWorktree(repository, root, taskBranch(checkout, task), base, env));
  const worktree = refusal ? null : repositoryAt(realpathSync.native(root));
  return worktree ?? { problem: `Its worktree could not be made: ${refusal}` };
}

/** Checks the files out, merges the prerequisites that have not landed, and installs dependencies. Returns any problem. */
export async function prepareWorktree(
  claimant: Workspace,
  repository: Repository,
  worktree: Repository,
  task: string,
  confined: Confined,
  hasLanded: (task: string) => Promise<boolean>,
): Promise<string | undefined> {
  const { env } = claimant;
  const isNew = !existsSync(join(gitDirOf(worktree.root), "index"));
  const checkOut = () =>
    git(["checkout", "--quiet", "--force", "--no-recurse-submodules"], { cwd: worktree.root, env }).then(
      () => undefined,
      (error: unknown) => `Its worktree could not be made: ${messageOf(error)}`,
    );
  const problem = await confined.git(
    async () => (isNew && (await checkOut())) || mergePrerequisites(claimant, worktree, task, hasLanded),
  );
  // Files with conflict markers may not install, so that waits until the agent has settled them.
  if (problem || (await mergeHead({ cwd: worktree.root, env }))) return problem;
  return installDependencies(claimant, repository, worktree, isNew);
}

async function mergePrerequisites(
  { ledger, env, checkout }: Workspace,
  worktree: Repository,
  task: string,
  hasLanded: (task: string) => Promise<boolean>,
) {
  const { root } = worktree;
  for (const { task: earlier, code } of (await ledger.call("prerequisite_code", { tasks: [task] })).items) {
    if (await hasLanded(earlier)) continue;
    const commit = await commitToMerge(worktree, code, env);
    const conflict =
      commit && (await merge(commit, `Merge ${earlier} into ${taskBranch(checkout, task)}`, { cwd: root, env }));
    if (conflict) {
      const advice = `In ${root}, run git merge ${commit.slice(0, 12)} and settle it. Then: vouch release ${task}`;
      return `The work of ${earlier} does not merge: ${conflict}. ${advice}`;
    }
    const isWorkers = commit !== null && code.branch?.startsWith(BRANCH_PREFIX);
    if (!isWorkers && (await presenceOf(worktree, code, env)).state === "absent") {
      const advice = `Commit it in ${code.worktree}, or drop the dependency. Then: vouch release ${task}`;
      return `The work of ${earlier} is in no commit that could be merged. ${advice}`;
    }
  }
  return undefined;
}

/** Returns git's error message if it fails. */
async function addWorktree(repository: Repository, root: string, branch: string, base: string, env: Environment) {
  const call = { cwd: repository.root, env };
  writeAtomically(join(worktreesFolder(repository), ".gitignore"), "*\n");
  // Git can fail while another process is adding a worktree, so this retries.
  for (let tries = 1; ; tries++) {
    try {
      // A worktree whose folder was deleted by hand is still on git's list.
      if (!existsSync(root)) await askGit(["worktree", "remove", root], call);
      const target = (await hasBranch(branch, call)) ? [root, branch] : ["--no-track", "-b", branch, root, base];
      return void (await git([...WITHOUT_HOOKS, "worktree", "add", "--quiet", "--no-checkout", ...target], call));
    } catch (error) {
      if (tries === 3) return messageOf(error);
      await sleep(100 * tries);
    }
  }
}

/**
 * Picks the commit to merge for a prerequisite. A worker's branch is merged whenever it still exists, including later
 * commits. Other work is merged only if the worktree lacks it.
 */
async function commitToMerge(worktree: Repository, code: CodeLocation, env: Environment): Promise<string | null> {
  const call = { cwd: worktree.root, env };
  const commitOf = (name: string) => askGit(["rev-parse", "--quiet", "--verify", `${name}^{commit}`], call);
  const branch = code.branch?.startsWith(BRANCH_PREFIX) && (await commitOf(`refs/heads/${code.branch}`));
  if (branch) return branch;
  if ((await presenceOf(worktree, code, env)).state !== "absent") return null;
  return (code.branch && (await commitOf(`refs/heads/${code.branch}`))) || (code.base && commitOf(code.base));
}

/** If the merge fails, this aborts it and returns the reason. */
async function merge(commit: string, message: string, call: GitCall): Promise<string | undefined> {
  if (await isAncestor(commit, "HEAD", call)) return undefined;
  if (await mergeHead(call)) return "a merge is under way there";
  try {
    return void (await git([...committing("merge"), "--ff", "--no-edit", "--message", message, commit], call));
  } catch (error) {
    const paths =
      (await askGit(["diff", "--name-only", "-z", "--diff-filter=U"], call))?.split("\0").filter(Boolean) ?? [];
    await askGit(["merge", "--abort"], call);
    return paths.length > 0 ? `there is a conflict in ${someOf(paths)}` : messageOf(error);
  }
}

/** Runs the checks' `setup` commands, or else links the checkout's installed dependencies. Returns any problem. */
export async function installDependencies(
  { env, signal }: Workspace,
  original: Repository,
  worktree: Repository,
  isNew = false,
) {
  const setups = new Map(
    loadProject(original.root).checks.flatMap((check) => (check.setup ? [[`${check.cwd} ${check.setup}`, check]] : [])),
  );
  if (setups.size === 0 && isNew) await linkDependencies(original, worktree, env);
  for (const { setup, cwd, name, timeoutMs, env: own } of setups.values()) {
    const command = { argv: setup ?? [], cwd: resolve(worktree.root, cwd), env: { ...env, ...own } };
    const { exitCode } = await runProcess(command, { timeoutMs, signal, sink: () => ({ write() {}, end() {} }) });
    if (exitCode !== 0) return `The setup of the check "${name}" failed in ${worktree.root}.`;
  }
  return undefined;
}

/** Whether all is committed. A submodule may hold commits of its own. */
export async function isRemovable({ root }: Repository, env: Environment): Promise<boolean> {
  const call = { cwd: root, env };
  const changes = await askGit(["status", "--porcelain", "--untracked-files=normal"], call);
  const entries = (await askGit(["ls-files", "-z", "--stage"], call))?.split("\0") ?? [];
  const submodules = entries.flatMap((entry) => /^160000 .*?\t(.*)/s.exec(entry)?.[1] ?? []);
  return changes === "" && !submodules.some((path) => existsSync(join(root, path, ".git")));
}

/** It is forced, since git's own look for changes would run filters on the agent's files outside the sandbox. */
export async function removeWorktree(repository: Repository, { root }: Repository, env: Environment): Promise<void> {
  await askGit(["worktree", "remove", "--force", root], { cwd: repository.root, env });
}
