import type { Notice } from "../../core/errors/notices.ts";
import type { CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { askGit, currentBranch, type GitCall } from "../../system/git/git.ts";
import { someOf } from "../../util/text/text.ts";
import { isTestPath } from "../project/test-paths.ts";
import type { Repository } from "../repository/repository.ts";
import { hashFile, readBlob, statFile } from "../snapshot/blob.ts";
import { bytePath } from "../snapshot/byte-paths.ts";
import { idOf } from "../snapshot/snapshot.ts";
import { isObjectId } from "./content.ts";
import { ContentStore } from "./content-store.ts";

const MAX_ABSENCE_NOTICES = 3;
const COMPARED_BYTES = 1 << 20;

/** Lists the files in which this checkout lacks a finished task's change. */
async function absentChanges(repository: Repository, code: CodeLocation, env: Environment): Promise<string[]> {
  const absent: string[] = [];
  for (const change of code.changes) {
    if (await isAbsent(repository, change, env)) absent.push(change.path);
  }
  return absent;
}

/** Whether a finished task's change is here, never arrived, or was here and has been undone, wholly or in part. */
export async function presenceOf(
  repository: Repository,
  code: CodeLocation,
  env: Environment,
): Promise<{ state: "present" | "absent" | "undone"; missing: string[] }> {
  const missing = await absentChanges(repository, code, env);
  if (missing.length === 0) {
    // The whole change is here. But if its tests have been deleted since, a pass says nothing about it.
    for (const { path, after } of code.changes.filter(({ path }) => isTestPath(path))) {
      if (after && !statFile(repository.root, bytePath(path)) && !(await hasMoved(repository, path, after, env)))
        missing.push(path);
    }
    return { state: missing.length > 0 ? "undone" : "present", missing };
  }
  const call = { cwd: repository.root, env };
  const changes = code.changes.filter(({ path }) => missing.includes(path));
  const having = (revisions: string[]) => Promise.all(changes.map((change) => hasVersion(change, revisions, call)));
  if ((await having(["HEAD"])).every(Boolean)) return { state: "undone", missing };

  // Work that was never committed leaves no trace in git. It counts as undone only in the worktree and branch it was done in.
  const descends =
    code.base === null ||
    (isObjectId(code.base) && (await askGit(["merge-base", "--is-ancestor", code.base, "HEAD"], call)) !== null);
  const isSamePlace = code.worktree === repository.root && code.branch === (await currentBranch(call)) && descends;
  const isStashed = isSamePlace && (await having(["--walk-reflogs", "-m", "refs/stash"])).some(Boolean);
  return { state: isSamePlace && !isStashed ? "undone" : "absent", missing };
}

/** Whether one of these revisions, or an ancestor, introduced the change's version of the file. */
async function hasVersion({ path, before, after }: FileChange, revisions: string[], call: GitCall): Promise<boolean> {
  const sought = after === null ? ["--diff-filter=D", `--find-object=${before}`] : [`--find-object=${after}`];
  return Boolean(
    await askGit(["--literal-pathspecs", "log", "-1", "--format=%h", ...sought, ...revisions, "--", path], call),
  );
}

async function isAbsent(
  repository: Repository,
  { path, before, after }: FileChange,
  env: Environment,
): Promise<boolean> {
  // Others write to the ledger, so a path from it must not lead out of the checkout.
  if (path.split(/[\\/]/).includes("..")) return false;
  const stats = statFile(repository.root, bytePath(path));
  const file = stats && hashFile(repository.root, bytePath(path), stats);
  const current = file ? idOf(file) : null;
  if (current === after) return false;
  if (current === before && file) return true;
  if (after === null) return false;

  // The file has changed again since, or is gone. The change arrived if this history has its version, or the file has its lines.
  if (await hasVersion({ path, before, after }, ["HEAD"], { cwd: repository.root, env })) return false;
  if (!stats || !file) return !(await hasMoved(repository, path, after, env));
  if (stats.size > COMPARED_BYTES) return false;
  const store = new ContentStore(repository, env);
  const [old, changed] = await Promise.all([before === null ? "" : store.blob(before), store.blob(after)]);
  if ([old, changed].some((side) => side === null || side === "too-big")) return false;
  const [was, became, is] = [linesOf(`${old}`), linesOf(`${changed}`), linesOf(`${readBlob(repository.root, file)}`)];
  const added = [...became].filter((line) => !was.has(line));
  const removed = [...was].filter((line) => !became.has(line));
  return (
    added.length + removed.length > 0 && !added.some((line) => is.has(line)) && removed.every((line) => is.has(line))
  );
}

/** Whether a file that is gone still exists elsewhere, with the same bytes or by a rename in git's history. */
async function hasMoved({ root }: Repository, path: string, id: string, env: Environment): Promise<boolean> {
  const call = { cwd: root, env };
  if ((await askGit(["ls-files", "--stage"], call))?.includes(` ${id} `)) return true;
  const removal = await askGit(
    ["--literal-pathspecs", "log", "-1", "--format=%H", "--diff-filter=D", "--", path],
    call,
  );
  const renames =
    removal && (await askGit(["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", removal], call));
  return renames?.includes(`\0${path}\0`) === true;
}

function linesOf(text: string): Set<string> {
  return new Set(
    text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => /\w/.test(line)),
  );
}

export async function absenceNotices(
  repository: Repository,
  finished: readonly { task: string; code: CodeLocation }[],
  env: Environment,
): Promise<Notice[]> {
  const notices: Notice[] = [];
  for (const { task, code } of finished) {
    // The task has started already, and a file that cannot be read must not turn that into an error.
    const absent = await absentChanges(repository, code, env).catch(() => []);
    if (absent.length === 0) continue;
    if (notices.length === MAX_ABSENCE_NOTICES)
      return [...notices, { code: "NOT_IN_CHECKOUT", message: "More finished work is missing from this checkout." }];
    notices.push(absenceNotice(task, code, absent));
  }
  return notices;
}

function absenceNotice(task: string, code: CodeLocation, absent: readonly string[]): Notice {
  const extent = absent.length < code.changes.length ? "only partly" : "not";
  const where = `${code.branch === null ? "" : `on branch ${code.branch} `}in ${code.worktree}`;
  return {
    code: "NOT_IN_CHECKOUT",
    message: `${task}'s change is ${extent} in this checkout (missing: ${someOf(absent)}). It was done ${where}.`,
  };
}
