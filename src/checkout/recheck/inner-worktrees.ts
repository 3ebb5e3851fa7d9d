import { existsSync } from "node:fs";
import { pathWithin } from "../../system/files/files.ts";
import { type GitCall, gitLines } from "../../system/git/git.ts";

/** The other worktrees that lie inside this one, whose tests a runner may take for the project's own. */
export async function innerWorktrees(root: string, call: GitCall): Promise<string[]> {
  // `-z` needs git 2.36, which a recheck does not ask for. A path with a line break is only left out of a hint.
  const fields = await gitLines(["worktree", "list", "--porcelain"], call);
  const folders = fields.flatMap((field) => /^worktree (.+)$/s.exec(field)?.[1] ?? []);
  return folders.filter((folder) => existsSync(folder)).flatMap((folder) => pathWithin(root, folder) || []);
}
