import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { LIMITS } from "../core/limits.ts";
import { clip } from "../core/text.ts";
import { unlessDiskFails, writeAtomically } from "./files.ts";
import { askGit, type Environment } from "./git.ts";
import type { Repository } from "./locate.ts";

interface Remembered {
  name: string;
  files: string[];
  stamp: string;
}

/**
 * The person at this checkout: git's user.name, or else the login name.
 * Asking git would add a quarter to a command's time, so the answer is kept until a file of git's settings changes.
 */
export async function findPerson(cwd: string, repository: Repository | null, env: Environment): Promise<string> {
  // Settings passed in the environment have no file to watch.
  const memo =
    repository &&
    !env.GIT_CONFIG_PARAMETERS &&
    !env.GIT_CONFIG_COUNT &&
    join(repository.folder, "cache", "person.json");
  const remembered = memo && recall(memo);
  if (remembered && remembered.stamp === stampOf(remembered.files, env)) return remembered.name;

  const query = [
    "config",
    "--null",
    "--show-origin",
    "--get-regexp",
    "^(user\\.name|include.*|extensions\\.worktreeconfig)$",
  ];
  const answer = await askGit(query, { cwd: repository?.root ?? cwd, env }).catch(() => null);
  const entries = [...(answer ?? "").matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)];
  const configured = entries.findLast(([, , key]) => key === "user.name")?.[3]?.trim();
  const name = clip(configured || env.USER || env.USERNAME || env.LOGNAME || "owner", LIMITS.nameLength);

  // Includes and per-worktree settings can depend on the branch or folder, so then git is asked every time.
  const isPlain = entries.every(([, , key]) => key === "user.name");
  if (memo && repository && configured && isPlain && statSync(repository.folder, { throwIfNoEntry: false })) {
    const origins = entries.map(([, origin = ""]) => resolve(repository.root, origin.replace(/^file:/, "")));
    const files = [...origins, ...usualFiles(repository, env)];
    unlessDiskFails(() => writeAtomically(memo, JSON.stringify({ name, files, stamp: stampOf(files, env) })));
  }
  return name;
}

function recall(memo: string): Remembered | undefined {
  try {
    const remembered = JSON.parse(readFileSync(memo, "utf8")) as Remembered;
    return remembered.files.every((file) => typeof file === "string") ? remembered : undefined;
  } catch {
    return undefined;
  }
}

function usualFiles({ commonDir }: Repository, env: Environment): string[] {
  const home = env.HOME ?? homedir();
  const xdg = join(env.XDG_CONFIG_HOME || join(home, ".config"), "git", "config");
  return [join(commonDir, "config"), env.GIT_CONFIG_GLOBAL ?? join(home, ".gitconfig"), xdg];
}

function stampOf(files: readonly string[], env: Environment): string {
  const variables = [
    env.HOME,
    env.XDG_CONFIG_HOME,
    env.GIT_CONFIG,
    env.GIT_CONFIG_GLOBAL,
    env.GIT_CONFIG_SYSTEM,
    env.GIT_CONFIG_NOSYSTEM,
  ];
  const versions = files.map((file) => {
    const stats = unlessDiskFails(() => statSync(file, { throwIfNoEntry: false }));
    return stats ? [stats.ino, stats.size, stats.ctimeMs] : null;
  });
  return JSON.stringify([variables, versions]);
}
