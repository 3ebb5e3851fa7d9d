// Describes edits by their lines, which survive a squash or a rebase where the ids of commits and files do not.

import { LIMITS } from "../../core/input/limits.ts";
import type { FileChange } from "../../core/measurement/kept-content.ts";
import { git } from "../../system/git/git.ts";
import { type Edit, rawEdits } from "../base/upstream.ts";
import { type ContentFile, changedPathsOrModes, type FileTree } from "../content/content.ts";
import type { ContentStore } from "../content/content-store.ts";
import type { GitObjects } from "../content/git-files.ts";
import { KeptFile } from "../content/kept-file.ts";
import { textAt } from "../guard/compare/file-version.ts";
import { FILE_MODES } from "../snapshot/snapshot.ts";

export function editsBetween(before: FileTree, after: FileTree): Edit[] {
  const paths = changedPathsOrModes(before, after).slice(0, LIMITS.blamedFiles);
  return paths.map((path) => ({ path, from: before.get(path), to: after.get(path) }));
}

/** What a commit changed. A merge is compared with its first parent. */
export async function editsOfCommit(commit: string, objects: GitObjects): Promise<Edit[]> {
  const flags = ["-1", "-m", "--first-parent", "--root", "--format=", ...RAW_LOG];
  const edits = rawEdits((await git(["log", ...flags, commit, "--"], objects.call)).toString("latin1"), objects);
  for (const { from, to } of edits.slice(0, LIMITS.blamedFiles)) for (const file of [from, to]) file?.expectRead?.();
  return edits.slice(0, LIMITS.blamedFiles);
}

/** Has `git log` print what `rawEdits` reads, whatever the user's settings are. */
export const RAW_LOG = [
  "--raw",
  "-z",
  "--no-abbrev",
  "--no-renames",
  "--no-relative",
  "--no-show-signature",
  "--no-color",
];

/** A handoff's changes. On another machine, their bytes are found only if the project's history has them. */
export async function editsOfHandoff(changes: readonly FileChange[], store: ContentStore): Promise<Edit[]> {
  const blobs = await store.blobs(changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
  return changes.map(({ path, modes, ...ids }) => {
    const file = (side: "before" | "after") => {
      const id = ids[side];
      return id === null ? undefined : new KeptFile({ id, mode: modes?.[side] ?? FILE_MODES.plain }, path, blobs);
    };
    return { path, from: file("before"), to: file("after") };
  });
}

/** The lines of a file without their indentation, or null if it is not text or its bytes are gone. */
export async function linesIn(path: string, file: ContentFile | undefined): Promise<string[] | null> {
  if (!file) return [];
  const text = (await textAt(new Map([[path, file]]), path))?.text;
  if (text === undefined || (text === "" && file instanceof KeptFile && (await file.find()).state !== "exact"))
    return null;
  return text.split("\n").map((line) => line.trim());
}

/** One thing that an edit did, as "PATH, a NUL, a sign and a text". The sign is + or - for a line, and = for a file as a whole. */
export type Mark = string;

export const markOf = (path: string, sign: "+" | "-" | "=", text: string): Mark => `${path}\0${sign}${text.trim()}`;

export const pathOfMark = (mark: Mark): string => mark.slice(0, mark.indexOf("\0"));

export const isRemoval = (mark: Mark): boolean => mark[mark.indexOf("\0") + 1] === "-";

/** A blank line or a lone bracket could be anybody's. */
export const isDistinctive = (mark: Mark): boolean => /[\p{L}\p{N}]/u.test(mark.slice(mark.indexOf("\0")));

/** The lines of `lines` that `others` has fewer of. */
function surplus(lines: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}

export const wholeFileMark = ({ path, to }: Edit): Mark => markOf(path, "=", to?.id ?? "removed");

export async function marksOf(edit: Edit): Promise<Mark[]> {
  const { path, from, to } = edit;
  const [before, after] = [await linesIn(path, from), await linesIn(path, to)];
  if (!before || !after) return [wholeFileMark(edit)];
  const marks = [
    ...surplus(after, before).map((line) => markOf(path, "+", line)),
    ...surplus(before, after).map((line) => markOf(path, "-", line)),
  ];
  return marks.some(isDistinctive) ? marks : [...marks, wholeFileMark(edit)];
}

export async function allMarksOf(edits: readonly Edit[]): Promise<Set<Mark>> {
  const marks = new Set<Mark>();
  for (const edit of edits) for (const mark of await marksOf(edit)) marks.add(mark);
  return marks;
}
