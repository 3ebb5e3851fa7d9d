// Merges the integration branch into a task's branch. The agent settles any conflict in the files, and the worker commits it.

import { isAncestor } from "../checkout/base/integration.ts";
import { GitObjects } from "../checkout/content/git-files.ts";
import { hashFile, readBlob, statFile } from "../checkout/snapshot/blob.ts";
import { bytePath, displayPath } from "../checkout/snapshot/byte-paths.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import type { TaskView } from "../ledger/task-views/task-view.ts";
import { type GitCall, git } from "../system/git/git.ts";
import { grouped, unique } from "../util/text/text.ts";
import { committing, commitWork, mergeHead } from "./commit-work.ts";

export interface Conflict {
  path: string;
  /** `unmarked` is a file that git cannot write markers into, such as an image. It has the task's version. */
  kind: "marked" | "unmarked" | "only-ours" | "only-theirs";
  /** The lines of its two versions that only look like markers, such as a heading's underline. */
  lookalikes: string[];
}

export interface MergedIn {
  branch: string;
  commit: string;
  conflicts: Conflict[];
}

const MARKER = /^(?:(?:<{7,}|>{7,}|\|{7,})(?: [^\r\n]*)?|={7})(?=\r?$)/gm;

const markersIn = (bytes: Buffer | undefined): string[] => bytes?.toString("latin1").match(MARKER) ?? [];

/** Returns null if the task's branch has the commit already. A merge that an earlier attempt left is taken up. */
export async function mergeIn(
  holder: Workspace,
  task: TaskView,
  { branch, tip }: { branch: string; tip: string },
): Promise<MergedIn | null> {
  const call = { cwd: holder.cwd, env: holder.env };
  if ((await mergeHead(call)) === null) {
    if (await isAncestor(tip, "HEAD", call)) return null;
    // An attempt that was cut off leaves edits, over which git would not merge.
    await commitWork(holder, task);
    const args = [...committing("merge"), "--ff", "--no-edit", "--message", `Merge ${branch} into ${task.id}`, tip];
    await git(args, call).catch(async (error: unknown) => {
      if ((await mergeHead(call)) === null) throw error;
    });
  }
  const commit = await mergeHead(call);
  return { branch, commit: commit ?? tip, conflicts: commit === null ? [] : await conflictsWith(commit, call) };
}

async function conflictsWith(theirs: string, call: GitCall): Promise<Conflict[]> {
  const listing = (await git(["ls-files", "-z", "--unmerged"], call)).toString("latin1");
  const entries = [...listing.matchAll(/ (\d)\t([^\0]+)\0/g)].map(([, stage, path = ""]) => ({ stage, path }));
  const stagesOf = grouped(entries, ({ path }) => path);
  const head = `${await git(["rev-parse", "HEAD"], call)}`.trim();
  const sides = await new GitObjects(call).trees(head, theirs);
  const conflicts: Conflict[] = [];
  for (const listed of unique(entries.map(({ path }) => path))) {
    const path = displayPath(listed);
    const versions = await Promise.all((sides ?? []).map((files) => files.get(path)?.read()));
    const sided = { path, lookalikes: versions.flatMap(markersIn) };
    const has = (wanted: string) => stagesOf(listed).some(({ stage }) => stage === wanted);
    const inBoth = hasMarkers(call.cwd, sided) ? "marked" : "unmarked";
    conflicts.push({ ...sided, kind: !has("2") ? "only-theirs" : !has("3") ? "only-ours" : inBoth });
  }
  return conflicts;
}

export function hasMarkers(root: string, { path, lookalikes }: Omit<Conflict, "kind">): boolean {
  const stats = statFile(root, bytePath(path));
  const entry = stats && hashFile(root, bytePath(path), stats);
  const lines = markersIn(entry ? readBlob(root, entry) : undefined);
  const count = (line: string, among: readonly string[]) => among.filter((one) => one === line).length;
  return unique(lines).some((line) => count(line, lines) > count(line, lookalikes));
}
