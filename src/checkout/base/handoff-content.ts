import { LIMITS } from "../../core/input/limits.ts";
import type { Baseline, CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import type { Place } from "../../core/measurement/measurement.ts";
import { countFitting } from "../../util/text/text.ts";
import { changedPathsOrModes, contentInGit, contentOnDisk, type FileTree } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { ProjectGit } from "../content/project-git.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { FILE_MODES, pathOf } from "../snapshot/snapshot.ts";
import { History, startingContent } from "./base.ts";
import { isSelfContained } from "./ignored-files.ts";

/** Stores the content that a task ends with, and works out the task's own change. */
export async function keepHandoff(
  scanned: CheckoutScan,
  baseline: Baseline | null,
): Promise<Omit<CodeLocation, keyof Place>> {
  const { repository, env, project } = scanned;
  const [kept, needsNothingIgnored] = await Promise.all([
    new ContentStore(repository, env).keep(scanned.snapshot),
    isSelfContained(project.outputs, { cwd: repository.root, env }),
  ]);
  const after = contentOnDisk(repository.root, scanned.snapshot);
  // Where the start is lost, the change since its commit is nearer the truth than no change.
  const atCommit = async () => (baseline?.base ? (await new History(scanned).at(baseline.base))?.content : undefined);
  const before = (await startingContent(scanned, baseline)) ?? (await atCommit()) ?? after;
  const changed = changedSince(baseline, before, after);
  const omittedIds = new Set([baseline, kept].flatMap((content) => content?.omitted_files ?? []).map(({ id }) => id));
  const changes = changed.slice(0, LIMITS.changedFilesRecorded).map((path): FileChange => {
    const [old, now] = [before.get(path), after.get(path)];
    const size = [old, now].some((file) => file && omittedIds.has(file.id)) && { too_big: true };
    return { path, before: old?.id ?? null, after: now?.id ?? null, ...modesOf(old?.mode, now?.mode), ...size };
  });
  return {
    ...kept,
    changes: withinBytes(await withGitIds(changes, scanned, baseline)),
    changes_total: changed.length,
    ...(needsNothingIgnored && { self_contained: true }),
  };
}

/** What a file's lines do not tell: that its mode has changed, that they are a link's target, or that it can now be run. */
function modesOf(before: string | undefined, after: string | undefined): Pick<FileChange, "modes" | "mode"> {
  if (before && after && before !== after) return { modes: { before, after } };
  const mode = after ?? before;
  return mode === FILE_MODES.link || (mode === FILE_MODES.executable && !before) ? { mode } : {};
}

/** The paths that have changed since a task's start. A file that was too big to keep then counts only if its hash is known. */
export function changedSince(baseline: Baseline | null, before: FileTree, after: FileTree): string[] {
  const hashes = new Map(baseline?.omitted_files?.map(({ path, id }) => [path, id]));
  const unlisted = new Set(baseline?.omitted.filter((path) => !before.has(path)));
  return changedPathsOrModes(before, after).filter(
    (path) => !unlisted.has(path) || (hashes.has(path) && hashes.get(path) !== after.get(path)?.id),
  );
}

/** Adds the ids by which any clone can find the change in its history, whatever its files look like on disk. */
async function withGitIds(
  changes: readonly FileChange[],
  { repository, env, snapshot }: CheckoutScan,
  baseline: Baseline | null,
): Promise<FileChange[]> {
  const project = new ProjectGit(repository, env);
  const paths = new Set(changes.map(({ path }) => path));
  const [committed, current] = await Promise.all([
    baseline?.base && changes.some(({ before }) => before)
      ? contentInGit(baseline.base, { cwd: repository.root, env })
      : undefined,
    project.idsOf(snapshot.entries.filter((entry) => paths.has(displayPath(pathOf(entry))))),
  ]);
  return changes.map((change) => {
    const [before, after] = [committed?.get(change.path)?.id, current.get(change.path)];
    const in_git = {
      ...(change.before && before && before !== change.before && { before }),
      ...(after && after !== change.after && { after }),
    };
    return Object.keys(in_git).length > 0 ? { ...change, in_git } : change;
  });
}

function withinBytes(changes: FileChange[]): FileChange[] {
  return changes.slice(
    0,
    countFitting(
      changes.map((change) => JSON.stringify(change)),
      LIMITS.changedFilesBytes,
    ),
  );
}
