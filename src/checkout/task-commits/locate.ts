// Finds the commit in which a handoff's change arrived on a branch: by its trailers, by ancestry, or by its content.

import { LIMITS } from "../../core/input/limits.ts";
import type { FileChange } from "../../core/measurement/kept-content.ts";
import type { Arrival } from "../../core/measurement/landing-facts.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import type { LandingSubject } from "../../ledger/landing/landing-plan.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { type GitCall, gitLines } from "../../system/git/git.ts";
import { includesChange } from "../../util/text/includes-change.ts";
import { mergeBase } from "../base/integration.ts";
import { changedPaths, type FileTree } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { GitObjects } from "../content/git-files.ts";
import type { KeptBlobs } from "../content/kept-file.ts";
import { ProjectGit } from "../content/project-git.ts";
import type { Repository } from "../repository/repository.ts";
import { loggedCommits, trailerLines } from "./trailers.ts";

export type Sought = Pick<LandingSubject, "task" | "code" | "baseline" | "later_changes">;

/** The id that the project's git gives to what a change left. */
export const committedId = ({ after, in_git }: FileChange): string | null => in_git?.after ?? after;

export function holdsChange(files: FileTree, change: FileChange): boolean {
  const file = files.get(change.path);
  return (file?.id ?? null) === committedId(change) && (!change.modes || file?.mode === change.modes.after);
}

/** No landing brings a file of credentials that its holder has not committed. */
export const landableChanges = ({ changes }: Sought["code"]): FileChange[] =>
  changes.filter(({ path }) => !isCredentialFile(path));

/** Returns null if the history of `tip` does not have the change, or if there is no change. */
export async function locate(
  { repository, env }: { repository: Repository; env: Environment },
  sought: Sought,
  tip: string,
): Promise<Arrival | null> {
  const { task, code, baseline } = sought;
  const call = { cwd: repository.root, env };
  const objects = new GitObjects(call);
  const sharedWith = async (commit?: string | null) => (commit ? mergeBase(commit, [{ commit: tip }], call) : null);
  // A branch that was squashed elsewhere may never have reached this clone.
  const shared = (await sharedWith(code.base)) ?? (await sharedWith(baseline?.integration?.base ?? baseline?.base));
  if (shared === null || code.base === null) return null;
  const arrival = (commit: string, by_hand = true) => ({ commit, by_hand, head: code.base });

  const greps = trailerLines({ task: [task], handoff: [code.tree] }).map((line) => `--grep=^${line}$`);
  const range = [tip, `^${shared}`];
  const [marked] = shared === tip ? [] : await loggedCommits(["--reverse", "--all-match", ...greps, ...range], call);
  if (marked) return arrival(marked.commit, false);

  const own = landableChanges(code);
  const hasCommits = code.base !== (own.length > 0 ? baseline?.base : (baseline?.integration?.base ?? code.base));
  const mayBeMerged = shared === code.base && hasCommits;
  if (shared === tip && !mayBeMerged) return null;
  const files = (await objects.tree(shared)) ?? new Map();
  if (mayBeMerged && own.every((change) => holdsChange(files, change)))
    return arrival(await firstWith(shared, tip, call));

  const changes = own.length > 0 ? own : changesBetween(files, (await objects.tree(code.base)) ?? files);
  const lacking = changes.filter((change) => !holdsChange(files, change));
  const commit = await lastToArrive(new ProjectGit(repository, env), lacking, sought.later_changes, range);
  return commit === undefined ? null : arrival(commit);
}

/** The first commit of the branch itself that has `commit` in its history. */
async function firstWith(commit: string, tip: string, call: GitCall): Promise<string> {
  const [line, descendants] = await Promise.all([
    gitLines(["rev-list", "--first-parent", "--parents", `${commit}..${tip}`], call),
    gitLines(["rev-list", "--ancestry-path", `${commit}..${tip}`], call).then((commits) => new Set(commits)),
  ]);
  const [first = commit, parent] = line.map((ids) => ids.split(" ")).findLast(([id = ""]) => descendants.has(id)) ?? [];
  return parent === commit ? commit : first;
}

const changesBetween = (before: FileTree, after: FileTree): FileChange[] =>
  changedPaths(before, after).map((path) => ({
    path,
    before: before.get(path)?.id ?? null,
    after: after.get(path)?.id ?? null,
  }));

/** The commit with which the last of these changes arrived, if all have. */
async function lastToArrive(
  project: ProjectGit,
  changes: readonly FileChange[],
  later: readonly FileChange[],
  range: readonly string[],
): Promise<string | undefined> {
  const { repository, env } = project;
  const paths = changes.map(({ path }) => path);
  const edits = await project.editsOf(paths, ["--first-parent", "-m", ...range]);
  if (changes.length === 0 || paths.some((path) => !edits.get(path)?.length)) return undefined;

  const blobs = await new ContentStore(repository, env).blobs([]);
  const commits = new Set<string>();
  for (const change of changes) {
    const forms = withSuccessors(change, later);
    let arrived: string | undefined;
    for (const { commit, after } of edits.get(change.path)?.toReversed() ?? [])
      if (arrived === undefined && (await includesAny(blobs, after, forms))) arrived = commit;
    if (arrived === undefined) return undefined;
    commits.add(arrived);
  }
  const line = await gitLines(["rev-list", "--first-parent", ...range], { cwd: repository.root, env });
  return line.find((commit) => commits.has(commit));
}

/** A change that later tasks have built on may reach the branch only together with theirs. */
function withSuccessors(change: FileChange, later: readonly FileChange[]): FileChange[] {
  const forms = [change];
  for (const next of later.filter(({ path }) => path === change.path))
    if (forms.some(({ after }) => after === next.before)) forms.push({ ...next, before: change.before });
  return forms.filter(({ before, after, modes }) => before !== after || modes);
}

async function includesAny(blobs: KeptBlobs, id: string | null, forms: readonly FileChange[]): Promise<boolean> {
  if (forms.some((form) => committedId(form) === id)) return true;
  for (const { path, before, after } of forms) {
    if (id === null || after === null) continue;
    const [old, now, current] = await Promise.all([before, after, id].map((one) => textOf(blobs, one, path)));
    if (old !== undefined && now !== undefined && current !== undefined && includesChange(old, now, current))
      return true;
  }
  return false;
}

/** It is undefined for a file that is not at hand, or cannot be compared by lines. */
export async function textOf(blobs: KeptBlobs, id: string | null, path: string): Promise<string | undefined> {
  if (id === null) return "";
  if ((await blobs.size(id, path)) > LIMITS.comparedFileBytes) return undefined;
  const { state, bytes } = await blobs.find(id, path);
  return state === "exact" && !bytes.includes(0) ? bytes.toString("latin1") : undefined;
}
