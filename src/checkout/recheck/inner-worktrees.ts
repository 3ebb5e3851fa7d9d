import { existsSync } from "node:fs";
import { pathWithin } from "../../system/files/files.ts";
import { type GitCall, git } from "../../system/git/git.ts";

/** The other worktrees that lie inside this one, whose tests a runner may take for the project's own. */
export async function innerWorktrees(root: string, call: GitCall): Promise<string[]> {
  const fields = (await git(["worktree", "list", "--porcelain", "-z"], call)).toString().split("\0");
  const folders = fields.flatMap((field) => /^worktree (.+)$/s.exec(field)?.[1] ?? []);
  return folders.filter((folder) => existsSync(folder)).flatMap((folder) => pathWithin(root, folder) || []);
}
