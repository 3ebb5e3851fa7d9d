// Reads what `blame` is asked about.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { pathWithin } from "../../system/files/files.ts";
import { askGit, type GitCall } from "../../system/git/git.ts";
import { quoted } from "../../util/text/text.ts";

export interface Lines {
  first: number;
  last: number;
}

/** `path` is from the project's top, and is empty for the top itself. */
export type BlameTarget = { commit: string } | { path: string; lines: Lines | null };

export const commitNamed = (name: string, call: GitCall): Promise<string | null> =>
  askGit(["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`], call);

/** A file that is there comes before a commit of the same name, and that before a file that only the history has. */
export async function targetOf(given: string, cwd: string, call: GitCall): Promise<BlameTarget> {
  const inProject = (name: string) => {
    const path = resolve(realpathSync(cwd), name);
    const spellings = isAbsolute(name) && existsSync(path) ? [path, realpathSync(path)] : [path];
    const [inside] = spellings.flatMap((one) =>
      relative(call.cwd, one) === "" ? "" : (pathWithin(call.cwd, one) ?? []),
    );
    return inside;
  };
  const isOnDisk = (path: string | undefined): path is string => {
    try {
      return path !== undefined && Boolean(lstatSync(join(call.cwd, path)));
    } catch {
      return false;
    }
  };
  const whole = inProject(given);
  if (isOnDisk(whole)) return { path: whole, lines: null };

  const [, name, first, last] = /^(.+):(\d{1,9})(?:-(\d{1,9}))?$/.exec(given) ?? [];
  const path = name === undefined ? undefined : inProject(name);
  if (isOnDisk(path)) return { path, lines: { first: Number(first), last: Number(last ?? first) } };

  const commit = await commitNamed(given, call);
  if (commit) return { commit };
  if (whole && (await askGit(["--literal-pathspecs", "rev-list", "-1", "HEAD", "--", whole], call)))
    return { path: whole, lines: null };
  throw new VouchError(
    "not_found",
    `There is no ${name === undefined ? "file or commit" : "file"} ${quoted(name ?? given)} in this project.`,
    /^T-\d+$/.test(given)
      ? `See a task with: vouch show ${given}`
      : "Give one of: vouch blame PATH, PATH:LINE or COMMIT",
  );
}
