// Finds the commit in which a handoff's change arrived on a branch: by its trailers, by ancestry, or by its content.

import type { CodeLocation, FileChange } from "../../core/measurement/kept-content.ts";
import type { Arrival } from "../../core/measurement/landing-facts.ts";
import type { LandingSubject } from "../../ledger/landing/landing-plan.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { type GitCall, gitLines } from "../../system/git/git.ts";
import { isAncestor, mergeBase } from "../base/integration.ts";
import { ContentStore } from "../content/content-store.ts";
import { GitObjects } from "../content/git-files.ts";
import { ProjectGit } from "../content/project-git.ts";
import type { Repository } from "../repository/repository.ts";
import { changesBetween, hasChange, holdsChange, isReverted, landableChanges, rework } from "./changes.ts";
import { loggedCommits, trailerLines } from "./trailers.ts";

export type Sought = Pick<LandingSubject, "task" | "code" | "baseline" | "later_changes" | "earlier_code">;

interface Place {
  repository: Repository;
  env: Environment;
}

/** An earlier handoff of the same task, which the branch has or once had. */
export interface EarlierLanding extends Arrival {
  code: CodeLocation;
}

const callIn = ({ repository, env }: Place): GitCall => ({ cwd: repository.root, env });

/** Returns null if the history of `tip` does not have the change, or if there is no change. */
export async function locate(place: Place, sought: Sought, tip: string): Promise<Arrival | null> {
  const { code } = sought;
  const earlier = await earlierLanding(place, sought, tip);
  const found = await arrivalOf(place, sought, tip, earlier);
  return found && { ...found, head: code.base, reverted: await isRevertedAt(place, code, tip) };
}

export async function isRevertedAt(place: Place, code: Pick<CodeLocation, "changes">, tip: string): Promise<boolean> {
  const files = await new GitObjects(callIn(place)).tree(tip);
  const blobs = await new ContentStore(place.repository, place.env).blobs([]);
  return files !== null && isReverted(blobs, files, landableChanges(code));
}

/** The latest of those, unless the holder has merged it since and so has it as part of the base. */
export async function earlierLanding(place: Place, sought: Sought, tip: string): Promise<EarlierLanding | undefined> {
  const [code, ...earlier_code] = sought.earlier_code;
  if (!code) return undefined;
  const arrival = await locate(place, { ...sought, code, earlier_code, later_changes: [] }, tip);
  if (!arrival) return earlierLanding(place, { ...sought, earlier_code }, tip);
  const isMerged = sought.code.base !== null && (await isAncestor(arrival.commit, sought.code.base, callIn(place)));
  return isMerged && !arrival.reverted ? undefined : { ...arrival, code };
}

async function arrivalOf(place: Place, sought: Sought, tip: string, earlier: EarlierLanding | undefined) {
  const { task, code, baseline, later_changes } = sought;
  const call = callIn(place);
  const objects = new GitObjects(call);
  const sharedWith = async (commit?: string | null) => (commit ? mergeBase(commit, [{ commit: tip }], call) : null);
  // A branch that was squashed elsewhere may never have reached this clone.
  const shared = (await sharedWith(code.base)) ?? (await sharedWith(baseline?.integration?.base ?? baseline?.base));
  if (shared === null || code.base === null) return null;
  const byHand = (commit: string | undefined) => (commit === undefined ? null : { commit, by_hand: true });

  const greps = trailerLines({ task: [task], handoff: [code.tree] }).map((line) => `--grep=^${line}$`);
  const range = [tip, `^${shared}`, ...(earlier ? [`^${earlier.commit}`] : [])];
  const [marked] = shared === tip ? [] : await loggedCommits(["--reverse", "--all-match", ...greps, ...range], call);
  if (marked) return { commit: marked.commit, by_hand: false };

  const own = landableChanges(code);
  const started = earlier?.code.base ?? (own.length > 0 ? baseline?.base : (baseline?.integration?.base ?? code.base));
  const mayBeMerged = shared === code.base && code.base !== started;
  if (shared === tip && !mayBeMerged) return null;
  const files = (await objects.tree(shared)) ?? new Map();
  if (mayBeMerged && own.every((change) => holdsChange(files, change)))
    return byHand(await firstWith(shared, tip, call));

  if (earlier && !earlier.reverted) {
    const changes = rework(landableChanges(earlier.code), own);
    return changes.length === 0 ? earlier : byHand(await lastToArrive(place, changes, later_changes, range));
  }
  // What was committed before the task started is part of the handoff too.
  const inCommits = changesBetween(files, (await objects.tree(code.base)) ?? files);
  const others = inCommits.filter(({ path }) => !own.some((change) => change.path === path));
  const lacking = [...own, ...others].filter((change) => !holdsChange(files, change));
  return byHand(await lastToArrive(place, lacking, later_changes, range));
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

/** The commit with which the last of these changes arrived, if all have. */
async function lastToArrive(
  place: Place,
  changes: readonly FileChange[],
  later: readonly FileChange[],
  range: readonly string[],
): Promise<string | undefined> {
  const { repository, env } = place;
  const paths = changes.map(({ path }) => path);
  const edits = await new ProjectGit(repository, env).editsOf(paths, ["--first-parent", "-m", ...range]);
  if (changes.length === 0 || paths.some((path) => !edits.get(path)?.length)) return undefined;

  const blobs = await new ContentStore(repository, env).blobs([]);
  async function firstToHave(change: FileChange): Promise<string | undefined> {
    for (const { commit, after } of edits.get(change.path)?.toReversed() ?? [])
      for (const form of withSuccessors(change, later)) if (await hasChange(blobs, after, form)) return commit;
    return undefined;
  }
  const commits = new Set<string>();
  for (const change of changes) {
    const commit = await firstToHave(change);
    if (commit === undefined) return undefined;
    commits.add(commit);
  }
  return (await gitLines(["rev-list", "--first-parent", ...range], callIn(place))).find((commit) =>
    commits.has(commit),
  );
}

/** A change that later tasks have built on may reach the branch only together with theirs. */
function withSuccessors(change: FileChange, later: readonly FileChange[]): FileChange[] {
  const forms = [change];
  for (const next of later.filter(({ path }) => path === change.path))
    if (forms.some(({ after }) => after === next.before)) forms.push({ ...next, before: change.before });
  return forms.filter(({ before, after, modes }) => before !== after || modes);
}
