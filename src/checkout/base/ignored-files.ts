import { type GitCall, tryGit } from "../../system/git/git.ts";
import { isInDependencyFolder } from "../content/installed-dependencies.ts";
import { globsMatcher } from "../snapshot/byte-paths.ts";
import { isCachePath } from "../snapshot/output-paths.ts";

/** Whether a checkout's ignored files are only dependencies, caches and `outputs`. A pass may rest on any other, which does not land. */
export async function isSelfContained(outputs: readonly string[], call: GitCall): Promise<boolean> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--directory", "--no-empty-directory", "--exclude-standard"];
  const paths = (await tryGit(args, call))?.toString("latin1").split("\0").filter(Boolean);
  const isOutput = globsMatcher(outputs);
  const isHarmless = (path: string) =>
    isInDependencyFolder(path) || isCachePath(path) || isOutput(path) || path.startsWith(".vouch/");
  return paths?.every(isHarmless) ?? false;
}
