import { join, resolve } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import { configHome, type Environment, homeOf } from "../../system/environment/environment.ts";
import { askGit } from "../../system/git/git.ts";
import { clip } from "../../util/text/text.ts";
import { type Computed, memoized } from "../repository/memo.ts";
import type { Repository } from "../repository/repository.ts";

/**
 * Finds the person at this checkout: git's user.name, or else the login name. It is cached, since asking git adds a
 * quarter to a command's time.
 */
export async function findPerson(cwd: string, repository: Repository | null, env: Environment): Promise<string> {
  const key = [
    env.HOME,
    env.XDG_CONFIG_HOME,
    env.GIT_CONFIG,
    env.GIT_CONFIG_GLOBAL,
    env.GIT_CONFIG_SYSTEM,
    env.GIT_CONFIG_NOSYSTEM,
  ];
  // Settings that are passed in the environment have no file to watch.
  const configured =
    repository && !env.GIT_CONFIG_PARAMETERS && !env.GIT_CONFIG_COUNT
      ? await memoized(repository, "person", key, () => askName(repository.root, repository.commonDir, env))
      : (await askName(cwd, cwd, env)).value;
  return clip(configured || env.USER || env.USERNAME || env.LOGNAME || "owner", LIMITS.nameLength);
}

async function askName(cwd: string, gitFolder: string, env: Environment): Promise<Computed<string>> {
  const query = [
    "config",
    "--null",
    "--show-origin",
    "--get-regexp",
    "^(user\\.name|include.*|extensions\\.worktreeconfig)$",
  ];
  const answer = await askGit(query, { cwd, env }).catch(() => "");
  const entries = [...(answer ?? "").matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)];
  const value = entries.findLast(([, , key]) => key === "user.name")?.[3]?.trim() ?? "";
  // Includes and per-worktree settings can depend on the branch or folder, so then git is asked every time.
  if (answer === "" || entries.some(([, , key]) => key !== "user.name")) return { value, files: null };

  const usual = [
    join(gitFolder, "config"),
    env.GIT_CONFIG_GLOBAL ?? join(homeOf(env), ".gitconfig"),
    join(configHome(env), "git", "config"),
  ];
  return { value, files: [...usual, ...entries.map(([, origin = ""]) => resolve(cwd, origin.replace(/^file:/, "")))] };
}
