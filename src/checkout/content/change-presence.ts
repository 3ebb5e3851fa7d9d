import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Notice } from "../../core/errors/notices.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { askGit, currentBranch } from "../../system/git/git.ts";
import { someOf, unique } from "../../util/text/text.ts";
import { isTestPath } from "../project/test-paths.ts";
import { gitDirOf, type Repository } from "../repository/repository.ts";
import { hashFile, readBlob, statFile } from "../snapshot/blob.ts";
import { bytePath, utf8Bytes } from "../snapshot/byte-paths.ts";
import { idOf, type SnapshotEntry } from "../snapshot/snapshot.ts";
import { ContentStore } from "./content-store.ts";
import { isObjectId } from "./git-files.ts";
import { leadsOutside } from "./kept-file.ts";
import { ProjectGit } from "./project-git.ts";

const MAX_ABSENCE_NOTICES = 3;
const COMPARED_BYTES = 1 << 20;

/** A change, beside what this checkout has at its path. */
interface Found {
  change: FileChange;
  /** Undefined if no file is there, or a sparse checkout has it only in the index. */
  file: SnapshotEntry | undefined;
  /** The ids that its content goes by. There are none if it does not exist. */
  ids: string[];
}

const idsOf = (change: FileChange, side: "before" | "after") =>
  [change[side], change.in_git?.[side]].filter((id) => typeof id === "string");

const holds = ({ change, ids }: Found, side: "before" | "after") => idsOf(change, side).some((id) => ids.includes(id));

const isGone = ({ ids }: Found) => ids.length === 0;

export interface Presence {
  state: "present" | "absent" | "undone";
  missing: string[];
}

export const presenceOf = async (repository: Repository, code: CodeLocation, env: Environment): Promise<Presence> =>
  (await presencesOf(repository, [code], env))[0] as Presence;

/**
 * Whether each finished task's change is here, never arrived, or was here and has been undone, wholly or in part. They are
 * looked for together, so that each file is read once and the history is walked once.
 */
export async function presencesOf(
  repository: Repository,
  codes: readonly CodeLocation[],
  env: Environment,
): Promise<Presence[]> {
  const project = new ProjectGit(repository, env);
  const found = await lookAt(
    project,
    codes.flatMap(({ changes }) => changes),
  );
  const lacking = await absentChanges(project, found, codes);
  // Where the whole change is here but its tests have been deleted since, a pass says nothing about it.
  const tests = found.filter(isGone).flatMap(({ change }) => (change.after && isTestPath(change.path) ? change : []));
  const deleted = new Set(
    await notMoved(
      project,
      tests.filter((change) => !lacking.has(change)),
    ),
  );
  const uncommitted = new Set(await neverCommitted(project, [...lacking], codes));

  const presences: Presence[] = [];
  for (const code of codes) {
    const lacks = code.changes.filter((change) => lacking.has(change));
    const missing = pathsOf(lacks.length > 0 ? lacks : code.changes.filter((change) => deleted.has(change)));
    const isUndone = !lacks.some((change) => uncommitted.has(change)) || (await wasHere(project, code, lacks));
    presences.push({ state: missing.length === 0 ? "present" : isUndone ? "undone" : "absent", missing });
  }
  return presences;
}

/** Work that was never committed leaves no trace in git. It counts as undone only in the worktree and branch it was done in. */
async function wasHere(project: ProjectGit, { worktree, branch, base }: CodeLocation, lacking: readonly FileChange[]) {
  const call = { cwd: project.repository.root, env: project.env };
  if (worktree !== call.cwd || branch !== (await currentBranch(call))) return false;
  const descends =
    base === null || (isObjectId(base) && (await askGit(["merge-base", "--is-ancestor", base, "HEAD"], call)) !== null);
  return descends && (await notIn(project, ["--walk-reflogs", "-m", "refs/stash"], lacking)).length === lacking.length;
}

const pathsOf = (changes: readonly FileChange[]) => changes.map(({ path }) => path);

/** Looks at each change's path. Git is asked only about the files that are plainly neither of its versions. */
async function lookAt(project: ProjectGit, changes: readonly FileChange[]): Promise<Found[]> {
  const { root } = project.repository;
  const inside = changes.filter(({ path }) => !leadsOutside(path));
  const files = new Map(
    unique(pathsOf(inside)).map((path) => {
      const stats = statFile(root, bytePath(path));
      return [path, stats && hashFile(root, bytePath(path), stats)];
    }),
  );
  const found = inside.map((change): Found => {
    const file = files.get(change.path);
    return { change, file, ids: file ? [idOf(file)] : [] };
  });
  const unclear = found.filter((seen) => !holds(seen, "after") && !holds(seen, "before"));
  const [converted, sparse] = await Promise.all([
    project.idsOf(unique(unclear.flatMap(({ file }) => file ?? []))),
    unclear.some(isGone) ? project.sparseFiles() : undefined,
  ]);
  for (const { change, file, ids } of unclear) {
    const id = (file ? converted : sparse)?.get(change.path);
    if (id) ids.push(id);
  }
  return found;
}

/** Picks the changes that this checkout lacks. */
async function absentChanges(
  project: ProjectGit,
  found: readonly Found[],
  codes: readonly CodeLocation[],
): Promise<Set<FileChange>> {
  const others = found.filter((seen) => !holds(seen, "after"));
  const untouched = others.filter((seen) => holds(seen, "before")).map(({ change }) => change);

  // The file has changed again since, or is gone. The change arrived if this history has its version, or the file has its lines.
  const reworked = others.filter((seen) => seen.change.after !== null && !holds(seen, "before"));
  const unknown = new Set(
    await neverCommitted(
      project,
      reworked.map(({ change }) => change),
      codes,
    ),
  );
  const doubtful = reworked.filter(({ change }) => unknown.has(change));
  return new Set([
    ...untouched,
    ...(await notMoved(
      project,
      doubtful.filter(isGone).map(({ change }) => change),
    )),
    ...(await withoutTheirLines(
      project,
      doubtful.filter((seen) => !isGone(seen)),
    )),
  ]);
}

/**
 * Picks the changes that the checkout's history lacks. A file's version was committed either after its handoff or in the
 * commit that it was handed off on, so the walk ends where all of those meet. Only a removal can be older.
 */
async function neverCommitted(
  project: ProjectGit,
  changes: readonly FileChange[],
  codes: readonly CodeLocation[],
): Promise<FileChange[]> {
  if (changes.length === 0) return [];
  const asked = new Set(changes);
  const bases = codes.filter((code) => code.changes.some((change) => asked.has(change))).map(({ base }) => base);
  const end = changes.every(({ after }) => after !== null) && (await project.commonAncestorWith(bases));
  if (!end) return notIn(project, ["HEAD"], changes);
  const [unseen, then] = await Promise.all([
    notIn(project, ["HEAD", `^${end}`], changes),
    project.idsAt(end, unique(pathsOf(changes))),
  ]);
  return unseen.filter((change) => !idsOf(change, "after").includes(then.get(change.path) ?? ""));
}

/** Picks the changes that none of these revisions, and none of their ancestors, has made. */
async function notIn(project: ProjectGit, revisions: string[], changes: readonly FileChange[]): Promise<FileChange[]> {
  const history = await project.editsOf(unique(pathsOf(changes)), revisions);
  return changes.filter(
    (change) =>
      !history
        .get(change.path)
        ?.some(({ before, after }) =>
          after === null
            ? change.after === null && idsOf(change, "before").includes(before ?? "")
            : idsOf(change, "after").includes(after),
        ),
  );
}

/** Picks, of changes whose files are gone, those that are not elsewhere, with the same bytes or by a rename in git's history. */
async function notMoved(project: ProjectGit, changes: readonly FileChange[]): Promise<FileChange[]> {
  if (changes.length === 0) return [];
  const tracked = await project.trackedIds();
  const lost = changes.filter((change) => !idsOf(change, "after").some((id) => tracked.has(id)));
  const renamed = await project.renamed(unique(pathsOf(lost)));
  return lost.filter(({ path }) => !renamed.has(path));
}

/** Picks the changes of which the file has no added line, and every removed one. What cannot be read is not called absent. */
async function withoutTheirLines({ repository, env }: ProjectGit, found: readonly Found[]): Promise<FileChange[]> {
  if (found.length === 0) return [];
  const small = found.filter(
    ({ change }) => (statFile(repository.root, bytePath(change.path))?.size ?? 0) <= COMPARED_BYTES,
  );
  const blobs = await new ContentStore(repository, env).blobs(
    small.flatMap(({ change, file, ids }) => [
      ...idsOf(change, "before"),
      ...idsOf(change, "after"),
      ...(file ? [] : ids),
    ]),
  );
  async function linesUnder(ids: readonly string[], path: string): Promise<Set<string> | undefined> {
    for (const id of ids) {
      if ((await blobs.size(id, path)) > LIMITS.comparedFileBytes) return undefined;
      const { state, bytes } = await blobs.find(id, path);
      if (state === "exact") return linesOf(`${bytes}`);
    }
    return undefined;
  }

  const absent: FileChange[] = [];
  for (const { change, file, ids } of small) {
    const was = change.before === null ? new Set<string>() : await linesUnder(idsOf(change, "before"), change.path);
    const became = await linesUnder(idsOf(change, "after"), change.path);
    const is = file ? linesOf(`${readBlob(repository.root, file)}`) : await linesUnder(ids, change.path);
    if (!was || !became || !is) continue;
    const added = [...became].filter((line) => !was.has(line));
    const removed = [...was].filter((line) => !became.has(line));
    const lacksThem = !added.some((line) => is.has(line)) && removed.every((line) => is.has(line));
    if (added.length + removed.length > 0 && lacksThem) absent.push(change);
  }
  return absent;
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
  const project = new ProjectGit(repository, env);
  const codes = finished.map(({ code }) => code);
  const absentFrom = async (some: readonly CodeLocation[]) => [
    ...(await absentChanges(
      project,
      await lookAt(
        project,
        some.flatMap(({ changes }) => changes),
      ),
      some,
    )),
  ];
  // A file that cannot be read must neither fail a start that has happened, nor hide what other tasks lack.
  const oneByOne = async () => {
    const absent: FileChange[] = [];
    for (const code of codes) absent.push(...(await absentFrom([code]).catch(() => [])));
    return absent;
  };
  const lacking = new Set(await absentFrom(codes).catch(oneByOne));
  const notices: Notice[] = [];
  for (const { task, code } of finished) {
    const absent = pathsOf(code.changes.filter((change) => lacking.has(change)));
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

/** The files on which the notices about these changes depend, or null if a path on disk cannot stand for each. */
export function filesBehindPresence({ root }: Repository, changes: readonly FileChange[]): string[] | null {
  const paths = unique(pathsOf(changes));
  if (paths.some((path) => bytePath(path) !== utf8Bytes(path))) return null;
  // A merge changes what lies outside a sparse checkout only in the index.
  const gitDir = gitDirOf(root);
  const index = existsSync(join(gitDir, "info", "sparse-checkout")) ? [join(gitDir, "index")] : [];
  return [...paths.map((path) => join(root, path)), ...index];
}
