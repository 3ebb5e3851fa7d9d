// Decides whether an earlier run on the same content can stand for a landing's own.

import { HOUR } from "../../../core/input/duration.ts";
import { tryGit } from "../../../system/git/git.ts";
import type { Proposal } from "../../check/proposal.ts";
import { concernsOfRun, type StoredRun } from "../../check/proposal-runs.ts";
import { isInDependencyFolder } from "../../content/installed-dependencies.ts";
import { repositoryAt } from "../../repository/repository.ts";
import { globsMatcher } from "../../snapshot/byte-paths.ts";
import { isCachePath } from "../../snapshot/output-paths.ts";
import type { Candidate } from "../assembly/candidate.ts";

export interface Trying {
  base: string;
  head: string;
  members: readonly Candidate[];
  /** Which earlier runs on the same content will do. */
  reuses: "all" | "passes" | "none";
}

/** Whatever made a check fail may have been mended since, without a change of any file. */
const FAILURES_LAST = HOUR;

export async function willDo(
  stored: StoredRun,
  { base, members, reuses }: Trying,
  proposal: Proposal,
): Promise<boolean> {
  const { id, result, age_ms } = stored;
  if (result.outcome !== "passed") {
    // A new handoff of the same content asks for another try.
    const oldest = Math.min(FAILURES_LAST, ...members.map(({ subject }) => subject?.age_ms ?? FAILURES_LAST));
    return reuses === "all" && result.outcome === "failed" && age_ms < oldest;
  }
  if (reuses === "none" || members.length === 0) return reuses !== "none";
  // What only a run can show was found against that run's base.
  if (result.base?.commit !== base && (result.base === undefined || concernsOfRun(result).length > 0)) return false;
  const maker = members.find(({ requirements }) => requirements.some(({ run }) => run?.id === id));
  return result.in_copy || !(await hasIgnoredFiles(maker?.subject?.code.worktree, proposal));
}

/** A pass in a checkout may rest on a file that git ignores, and that therefore does not land. */
async function hasIgnoredFiles(worktree: string | undefined, { change: { repository, env }, project }: Proposal) {
  const cwd = worktree ?? repository.root;
  if (!repositoryAt(cwd)) return true;
  const args = ["ls-files", "-z", "--others", "--ignored", "--directory", "--no-empty-directory", "--exclude-standard"];
  const paths = (await tryGit(args, { cwd, env }))?.toString("latin1").split("\0").filter(Boolean);
  const isOutput = globsMatcher(project.outputs);
  return (
    paths?.some(
      (path) => !(isInDependencyFolder(path) || isCachePath(path) || isOutput(path) || path.startsWith(".vouch/")),
    ) ?? true
  );
}
