// Commits an agent's files on its task's branch.

import { requireRepository } from "../checkout/repository/repository.ts";
import { readBlob } from "../checkout/snapshot/blob.ts";
import { displayPath } from "../checkout/snapshot/byte-paths.ts";
import { scanCheckout } from "../checkout/snapshot/checkout-scan.ts";
import { pathOf } from "../checkout/snapshot/snapshot.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { isCredentialFile, mayHoldCredentials } from "../core/secrets/credential-files.ts";
import type { TaskView } from "../ledger/task-views/task-view.ts";
import { askGit, type GitCall, git } from "../system/git/git.ts";
import { isConfined } from "../system/process/confinement.ts";
import { clip } from "../util/text/text.ts";

/** A sandbox keeps git from the programs that hold the person's keys, and shows it too little to collect garbage. */
export const committing = (command: "commit" | "merge") =>
  isConfined() ? ["-c", "maintenance.auto=false", "-c", "gc.auto=0", command, "--no-gpg-sign"] : [command];

/** The commit of a merge that is under way, if one is. */
export const mergeHead = (call: GitCall) => askGit(["rev-parse", "--quiet", "--verify", "MERGE_HEAD"], call);

/** Anyone with the repository can read its history, so a restricted task's title stays out of it. */
const subjectOf = ({ id, title, group, classification }: TaskView) =>
  clip((group === null && classification === "public" ? `${id}: ${title}` : id).replace(/\s+/g, " "), 200);

/**
 * Commits the source, without new files of credentials, and without the caches and linked dependencies that a snapshot
 * leaves out. It concludes a merge that is under way. Returns whether there was anything to commit.
 */
export async function commitWork(workspace: Workspace, task: TaskView): Promise<boolean> {
  const { checkout, env } = workspace;
  const repository = requireRepository(checkout);
  const call = { cwd: repository.root, env };
  const list = async (...args: string[]) => (await git(args, call)).toString("latin1").split("\0").filter(Boolean);
  const update = (flag: string, paths: readonly string[]) =>
    git(["update-index", flag, "-z", "--stdin"], {
      ...call,
      input: [Buffer.from(paths.map((path) => `${path}\0`).join(""), "latin1")],
    });
  const source = new Map(
    (await scanCheckout(repository, env, false)).snapshot.entries.map((entry) => [pathOf(entry), entry]),
  );
  const secrets = await workspace.secrets();
  const isPrivate = (bytePath: string) => {
    const [path, entry] = [displayPath(bytePath), source.get(bytePath)];
    const text = entry && mayHoldCredentials(path) ? `${readBlob(repository.root, entry)}` : "";
    return isCredentialFile(path) || secrets.maskFile(path, text) !== text;
  };

  // The index is the agent's to write, so it may have such a file already.
  const merged = await mergeHead(call);
  const addedSince = (commit: string) =>
    list("diff-index", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=A", commit, "--");
  const [added, notMerged] = await Promise.all([addedSince("HEAD"), merged === null ? null : addedSince(merged)]);
  const staged = added.filter((path) => isPrivate(path) && (notMerged?.includes(path) ?? true));
  if (staged.length > 0) await update("--force-remove", staged);

  const untracked = await list("ls-files", "-z", "--others", "--exclude-standard");
  await update(
    "--add",
    untracked.filter((path) => source.has(path) && !isPrivate(path)),
  );
  await git(["add", "--update"], call);
  if (merged === null && (await askGit(["diff", "--cached", "--quiet"], call)) !== null) return false;
  await git([...committing("commit"), "--quiet", "--message", subjectOf(task)], call);
  return true;
}
