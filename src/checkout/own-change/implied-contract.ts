import { baseOfCheckout } from "../base/integration.ts";
import { projectIn } from "../change/declared-checks.ts";
import { GitObjects } from "../content/git-files.ts";
import { declaredChecks } from "../project/declaration.ts";
import { loadProject, type Project } from "../project/project.ts";
import type { Repository } from "../repository/repository.ts";
import { type BytePath, globsMatcher, withImpliedAll } from "../snapshot/byte-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

/**
 * Holds an agent with no task to the project's checks, if any of them reads one of the files that it has changed.
 * Returns the contract through which it is then judged.
 */
export async function implyContract(
  { ledger, caller, env }: Workspace,
  repository: Repository,
  own: readonly BytePath[],
): Promise<string | null> {
  if (own.length === 0) return null;
  const { root } = repository;
  const project = await judgingProject(repository, env);
  const isChecked =
    project.checks.length === 0
      ? await hasUndeclaredChecks(root, env)
      : project.checks.some(({ inputs }) => own.some(globsMatcher(withImpliedAll(inputs))));
  if (!isChecked) return null;
  const measured = { machine: caller.machine ?? "", worktree: root, folder: root, declared: declaredChecks(project) };
  return (await ledger.call("imply_contract", {}, { measured })).ref;
}

/** The checks are the base's, so that no change chooses its own judge. A new project has them only in the checkout. */
async function judgingProject({ root }: Repository, env: Workspace["env"]): Promise<Project> {
  const objects = new GitObjects({ cwd: root, env });
  const commit = await baseOfCheckout(objects.call);
  const base = commit === null ? null : await objects.tree(commit);
  const declared = base && (await projectIn(base));
  return declared?.checks.length ? declared : loadProject(root);
}

async function hasUndeclaredChecks(root: string, env: Workspace["env"]): Promise<boolean> {
  const { detectChecksIn, folderOnDisk } = await import("../project/detect-checks.ts");
  return (await detectChecksIn(folderOnDisk(root, env))).checks.length > 0;
}
