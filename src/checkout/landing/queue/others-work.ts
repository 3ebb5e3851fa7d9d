// Finds what a candidate holds that is not its own work.

import type { Notice } from "../../../core/errors/notices.ts";
import type { FileChange } from "../../../core/measurement/kept-content.ts";
import type { LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import { type GitCall, git } from "../../../system/git/git.ts";
import { someOf, unique } from "../../../util/text/text.ts";
import { GitObjects } from "../../content/git-files.ts";
import { displayPath } from "../../snapshot/byte-paths.ts";
import { committedId, landableChanges } from "../../task-commits/locate.ts";
import type { Candidate } from "../assembly/candidate.ts";

const versionOf = (path: string, id: string | null | undefined) => `${id?.replace(/^0+$/, "") ?? ""} ${path}`;

const versionLeftBy = (change: FileChange) => versionOf(change.path, committedId(change));

/** Returns the test for whether a task's work is in the candidate's commits. It goes by files, which survive a rebase. */
export async function carriedBy({ head, commits, subject }: Candidate, tip: string, call: GitCall) {
  const flags = ["--raw", "-z", "--no-abbrev", "--no-renames", "--no-show-signature", "--format="];
  const log = commits.length > 0 ? (await git(["log", ...flags, head, `^${tip}`], call)).toString("latin1") : "";
  const versions = new Set(
    [...log.matchAll(/:\d+ \d+ \w+ (\w+) \w+\0([^\0]+)\0/g)].map(([, id, path = ""]) =>
      versionOf(displayPath(path), id),
    ),
  );
  for (const change of subject?.code.changes ?? []) versions.delete(versionLeftBy(change));
  return ({ code }: LandingSubject): boolean =>
    versions.size > 0 && landableChanges(code).some((change) => versions.has(versionLeftBy(change)));
}

/** Says which uncommitted files stay behind, unless they are another task's or have landed meanwhile. */
export async function leftOutNotices(
  candidates: readonly Candidate[],
  subjects: readonly LandingSubject[],
  tip: string,
  call: GitCall,
): Promise<Notice[]> {
  const left = candidates.flatMap(({ leftOut, inherited }) =>
    leftOut.map((path) => ({ path, id: inherited.get(path) })),
  );
  if (left.length === 0) return [];
  const files = await new GitObjects(call).tree(tip);
  const ofTasks = new Set(
    subjects.flatMap(({ code }) => landableChanges(code).map(({ path, after }) => versionOf(path, after))),
  );
  const paths = left.flatMap(({ path, id }) =>
    files?.get(path)?.id === id || ofTasks.has(versionOf(path, id)) ? [] : path,
  );
  const message = `Left out: ${someOf(unique(paths))}. Credentials, and what was uncommitted before a task started, land only once they are committed.`;
  return paths.length > 0 ? [{ code: "LEFT_OUT", message }] : [];
}
