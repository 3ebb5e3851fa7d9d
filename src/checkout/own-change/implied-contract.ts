import type { ChangingCall } from "../../core/activity/changing-calls.ts";
import { baseOfCheckout } from "../base/integration.ts";
import { projectIn } from "../change/declared-checks.ts";
import { GitObjects } from "../content/git-files.ts";
import { declaredChecks } from "../project/declaration.ts";
import { loadProject, type Project } from "../project/project.ts";
import { isTestPath } from "../project/test-paths.ts";
import type { Repository } from "../repository/repository.ts";
import { type BytePath, displayPath, globsMatcher, withImpliedAll } from "../snapshot/byte-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ownCommits } from "./own-commits.ts";

export interface OwnChange {
  files: readonly BytePath[];
  calls: readonly ChangingCall[];
  /** Whether prose counts even if no check names it, as it does once the agent runs a check or says that they pass. */
  countsProse: boolean;
}

const PROSE = /\.(md|markdown|rst|adoc)$|(^|\/)(readme|licen[cs]e|copying|notice|authors|changelog|changes)(\.txt)?$/i;

/**
 * Holds an agent with no task to the project's checks, if any of them reads one of the files that it has changed.
 * Returns the contract through which it is then judged.
 */
export async function implyContract(
  { ledger, caller, env }: Workspace,
  repository: Repository,
  { files, calls, countsProse }: OwnChange,
): Promise<string | null> {
  if (files.length === 0) return null;
  const { root } = repository;
  const own_commits = await ownCommits({ cwd: root, env }, calls);
  const project = await judgingProject(repository, env, own_commits);
  const code = files.filter((path) => countsProse || !PROSE.test(path) || isTestPath(displayPath(path)));
  const reads = (inputs: readonly string[]) => {
    const namesFiles = inputs.some((glob) => glob !== "**" && !glob.startsWith("!"));
    return (namesFiles ? files : code).some(globsMatcher(withImpliedAll(inputs)));
  };
  const isChecked =
    project.checks.length === 0
      ? code.length > 0 && (await hasUndeclaredChecks(root, env))
      : project.checks.some(({ inputs }) => reads(inputs));
  if (!isChecked) return null;
  const measured = { machine: caller.machine ?? "", worktree: root, folder: root, declared: declaredChecks(project) };
  return (await ledger.call("imply_contract", {}, { measured: { ...measured, own_commits } })).ref;
}

/** The checks are the base's, so that no change chooses its own judge. A new project has them only in the checkout. */
async function judgingProject({ root }: Repository, env: Workspace["env"], own: string[]): Promise<Project> {
  const objects = new GitObjects({ cwd: root, env });
  const commit = await baseOfCheckout(objects.call, own);
  const base = commit === null ? null : await objects.tree(commit);
  const declared = base && (await projectIn(base));
  return declared?.checks.length ? declared : loadProject(root);
}

async function hasUndeclaredChecks(root: string, env: Workspace["env"]): Promise<boolean> {
  const { detectChecksIn, folderOnDisk } = await import("../project/detect-checks.ts");
  return (await detectChecksIn(folderOnDisk(root, env))).checks.length > 0;
}
