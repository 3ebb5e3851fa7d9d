import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, structuredPatch } from "diff";
import { LIMITS } from "../../core/input/limits.ts";
import type { Baseline, Integration } from "../../core/measurement/kept-content.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { askGit, currentBranch, type GitCall } from "../../system/git/git.ts";
import {
  type ContentFile,
  changedPathsOrModes,
  contentInGit,
  type FileTree,
  fileFromBytes,
  isObjectId,
} from "./content.ts";

// Separates a task's own change from what others changed meanwhile. A change is someone else's if it came from the
// integration branch, in a commit that this clone did not make for the task.

const DEFAULT_BRANCH_NAMES = ["main", "master", "trunk", "develop"];

const lines = async (args: string[], call: GitCall) => ((await askGit(args, call)) ?? "").split("\n").filter(Boolean);

async function refsOf(branch: string, call: GitCall): Promise<string[]> {
  return lines(["for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`, `refs/remotes/*/${branch}`], call);
}

/** The newest commit that `head` shares with the branch, here or on a remote. */
async function sharedWith(branch: string, head: string, call: GitCall): Promise<string | null> {
  const tips = await refsOf(branch, call);
  return tips.length > 0 ? askGit(["merge-base", head, ...tips], call) : null;
}

/** The branch that work is merged into: the remote's default, or else the first of the usual names that exists. */
export async function findIntegration(call: GitCall): Promise<Integration | null> {
  const defaults = await lines(["for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD"], call);
  for (const branch of [...defaults, ...DEFAULT_BRANCH_NAMES]) {
    const base = await sharedWith(branch, "HEAD", call);
    if (base) return { branch, base };
  }
  return null;
}

/** Applies what has come in from the integration branch to the content that the task started from. */
export async function withUpstream(start: FileTree, baseline: Baseline, call: GitCall): Promise<FileTree> {
  const { integration } = baseline;
  if (!integration || !isObjectId(integration.base)) return start;
  // A merge that is resolved but not yet committed counts too.
  const tip =
    (await sharedWith(integration.branch, "MERGE_HEAD", call)) ?? (await sharedWith(integration.branch, "HEAD", call));
  if (!tip || tip === integration.base) return start;
  const [from, to, own] = await Promise.all([
    contentInGit(integration.base, call),
    contentInGit(tip, call),
    ownPaths(baseline, integration, tip, call),
  ]);
  if (!from || !to) return start;

  const merged = new Map(start);
  for (const path of changedPathsOrModes(from, to).filter((path) => !own.has(path))) {
    const file = await applyChange(start.get(path), from.get(path), to.get(path));
    if (file) merged.set(path, file === start.get(path) ? file : await asCheckedOut(file, join(call.cwd, path)));
    else merged.delete(path);
  }
  return merged;
}

/** Applies the change between `from` and `to` to `start`. If it conflicts, `start` is returned unchanged. */
async function applyChange(
  start: ContentFile | undefined,
  from: ContentFile | undefined,
  to: ContentFile | undefined,
): Promise<ContentFile | undefined> {
  if (start?.id === from?.id) return to;
  const isTooBig = [start, from, to].some((file) => file && file.size() > LIMITS.comparedFileBytes);
  if (!start || !from || isTooBig) return start;
  const [mine = "", base = "", theirs = ""] = await Promise.all(
    [start, from, to].map(async (file) => file && withLineFeeds(await file.read())),
  );
  if (mine === base) return to;
  const patch = to && structuredPatch("", "", base, theirs, "", "", { context: 1, maxEditLength: 5000 });
  const text = patch && applyPatch(mine, patch);
  return typeof text === "string" ? fileFromBytes(Buffer.from(text, "latin1"), start.mode) : start;
}

/** The text is read as Latin-1, so that bytes of any encoding can be written back as they were. */
const withLineFeeds = (bytes: Buffer) => bytes.toString("latin1").replaceAll("\r\n", "\n");

/** Git may convert line ends when it checks a file out, and that must not count as the task's change. */
async function asCheckedOut(file: ContentFile, path: string): Promise<ContentFile> {
  const stats = unlessDiskFails(() => lstatSync(path));
  if (!stats?.isFile() || stats.size === file.size() || Math.max(stats.size, file.size()) > LIMITS.comparedFileBytes)
    return file;
  const onDisk = unlessDiskFails(() => readFileSync(path));
  if (!onDisk?.includes("\r\n")) return file;
  const converted = withLineFeeds(await file.read()).replaceAll("\n", "\r\n");
  return fileFromBytes(Buffer.from(converted, "latin1"), file.mode);
}

/** The files that the task's own commits changed, among the commits that have reached the integration branch. */
async function ownPaths(
  baseline: Baseline,
  { branch, base }: Integration,
  tip: string,
  call: GitCall,
): Promise<Set<string>> {
  const reflog = async (ref: string) => lines(["log", "--walk-reflogs", "--format=%H %gs", ref, "--"], call);
  const madeOn = async (ref: string) =>
    (await reflog(ref))
      .filter((entry) =>
        /^\w+ (commit|cherry-pick|revert|am|(rebase|pull).*\((pick|squash|fixup|reword|edit|continue)\))/.test(entry),
      )
      .map((entry) => entry.split(" ")[0] ?? "");
  const current = await currentBranch(call);
  const topics = [baseline.branch, current]
    .filter((name) => name !== null && name !== branch)
    .map((name) => `refs/heads/${name}`);
  const [arrived, madeHere, madeOnIntegration, ...madeOnTopics] = await Promise.all([
    lines(["rev-list", `${base}..${tip}`], call),
    madeOn("HEAD"),
    madeOn(`refs/heads/${branch}`),
    ...topics.map(madeOn),
  ]);

  // A commit made on the integration branch itself is the task's if the task was being done there at the time.
  const branchedAt =
    current !== null && current !== branch && (await reflog(`refs/heads/${current}`)).at(-1)?.split(" ")[0];
  const beforeBranching =
    baseline.branch === branch && branchedAt ? await lines(["rev-list", `${base}..${branchedAt}`], call) : [];
  const others = new Set(
    current === branch ? [] : madeOnIntegration.filter((commit) => !beforeBranching.includes(commit)),
  );
  const made = new Set([...madeHere.filter((commit) => !others.has(commit)), ...madeOnTopics.flat()]);
  const own = arrived.filter((commit) => made.has(commit));
  if (own.length === 0) return new Set();
  const changed = await askGit(
    ["diff-tree", "--stdin", "-r", "-z", "--cc", "--name-only", "--no-commit-id", "--no-renames"],
    { ...call, input: [`${own.join("\n")}\n`] },
  );
  return new Set(changed?.split("\0"));
}
