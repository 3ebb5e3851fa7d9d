// Finds what others have changed since a task started. A change is someone else's if it came from the integration
// branch, in a commit that this clone did not make for the task.

import { applyPatch, structuredPatch } from "diff";
import { LIMITS } from "../../core/input/limits.ts";
import type { Baseline } from "../../core/measurement/kept-content.ts";
import { type GitCall, git, gitLines } from "../../system/git/git.ts";
import { includesChange } from "../../util/text/includes-change.ts";
import { type ContentFile, changedPathsOrModes, type FileTree, fileFromBytes } from "../content/content.ts";
import { GitFile, type GitObjects, isObjectId } from "../content/git-files.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import { filesOfCommit } from "./checked-out.ts";
import { Branches, mergeBaseOfCheckout } from "./integration.ts";
import { ownCommits } from "./own-commits.ts";
import { type SameContent, withLineFeeds } from "./same-content.ts";

/** One change to one file. */
export interface Edit {
  path: string;
  from: ContentFile | undefined;
  to: ContentFile | undefined;
}

export interface Upstream {
  /** The newest commit of the integration branch that the checkout has. */
  tip: string;
  /** Whether some of the commits up to it are the holder's. */
  hasOwn: boolean;
  isCheckedOut: boolean;
  edits: Edit[];
}

/** Returns null if nothing has come in. */
export async function upstreamSince(baseline: Baseline, objects: GitObjects): Promise<Upstream | null> {
  const { integration } = baseline;
  if (!integration || !isObjectId(integration.base)) return null;
  const { call } = objects;
  const branches = await Branches.of(call);
  const tips = branches.named(integration.branch);
  const isUnmoved = [...tips, branches.checkedOut].every((branch) => branch?.commit === integration.base);
  if (isUnmoved) return null;
  const tip = await mergeBaseOfCheckout(tips, call);
  if (!tip || tip === integration.base) return null;
  const [from, to, arrived, dropped] = await Promise.all([
    filesOfCommit(integration.base, objects),
    filesOfCommit(tip, objects),
    gitLines(["rev-list", "--topo-order", `${integration.base}..${tip}`], call),
    // Nobody takes back what was accepted by amending or resetting the branch.
    gitLines(["rev-list", integration.base, "--not", ...tips.map(({ commit }) => commit)], call),
  ]);
  if (!from || !to) return null;

  const own = await ownCommits(arrived, baseline, integration, { branches, call });
  const ownPaths = await pathsChangedBy([...own, ...dropped], call);
  const isOwn = (path: string) => ownPaths.has(path) || [...foldersOf(path)].some((folder) => ownPaths.has(folder));
  const edits = changedPathsOrModes(from, to)
    .filter((path) => !isOwn(path))
    .map((path) => ({ path, from: from.get(path), to: to.get(path) }));
  const found = { tip, hasOwn: ownPaths.size > 0, isCheckedOut: branches.checkedOut?.name === integration.branch };
  if (!found.hasOwn) return { ...found, edits };
  // In a file that both have changed, the others' commits are taken one by one.
  const others = arrived.filter((commit) => !own.has(commit)).reverse();
  return { ...found, edits: [...edits, ...(await editsOf(others, objects)).filter(({ path }) => isOwn(path))] };
}

/** Any of these may be a submodule. */
function* foldersOf(path: string): Iterable<string> {
  for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1)) yield path.slice(0, slash);
}

async function diffsOf(commits: readonly string[], flags: readonly string[], call: GitCall): Promise<string> {
  if (commits.length === 0) return "";
  const args = ["diff-tree", "--stdin", "-r", "-z", "--root", "--no-commit-id", "--no-renames", ...flags];
  return (await git(args, { ...call, input: [`${commits.join("\n")}\n`] })).toString("latin1");
}

async function pathsChangedBy(commits: readonly string[], call: GitCall): Promise<Set<string>> {
  return new Set((await diffsOf(commits, ["--cc", "--name-only"], call)).split("\0").filter(Boolean).map(displayPath));
}

async function editsOf(commits: readonly string[], objects: GitObjects): Promise<Edit[]> {
  return rawEdits(await diffsOf(commits, ["--raw"], objects.call), objects);
}

/** Reads what git prints with `--raw -z`. */
export function rawEdits(log: string, objects: GitObjects): Edit[] {
  const file = (mode = "", id = "") => (/^0+$/.test(id) ? undefined : new GitFile(mode, id, objects));
  return [...log.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(([, was, is, from, to, path = ""]) => ({
    path: displayPath(path),
    from: file(was, from),
    to: file(is, to),
  }));
}

/** Applies others' changes to some content. A file in which one conflicts stays as it is. */
export async function withUpstream(content: FileTree, { edits }: Upstream, same: SameContent): Promise<FileTree> {
  const merged = new Map(content);
  const unchanged = await same.among(edits.map(({ path, from }) => [path, from, content.get(path)]));
  for (const [index, edit] of edits.entries()) {
    const mine = merged.get(edit.path);
    const isUntouched = mine?.id === edit.from?.id || (unchanged[index] && mine === content.get(edit.path));
    const file = isUntouched ? edit.to : await patched(mine, edit);
    if (file) merged.set(edit.path, file);
    else merged.delete(edit.path);
  }
  return merged;
}

/** Returns `file` itself if the edit does not apply to it. */
export async function patched(file: ContentFile | undefined, { from, to }: Edit): Promise<ContentFile | undefined> {
  if (!file || !from || !to) return file;
  const versions = [file, from, to];
  if (Math.max(...(await Promise.all(versions.map((one) => one.size())))) > LIMITS.comparedFileBytes) return file;
  const [mine = "", base = "", theirs = ""] = await Promise.all(
    versions.map(async (one) => withLineFeeds(await one.read())),
  );
  // Uncommitted work that a task started on comes in again when it lands.
  if (includesChange(base, theirs, mine)) return file;
  const patch = structuredPatch("", "", base, theirs, "", "", { context: 1, maxEditLength: 5000 });
  const text = patch && applyPatch(mine, patch);
  if (typeof text !== "string") return file;
  const converted = (await file.read()).includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
  return fileFromBytes(Buffer.from(converted, "latin1"), file.mode);
}
