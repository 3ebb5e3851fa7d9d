// Finds the lines that a change has written, as opposed to those that it has only moved or indented.

import { diffArrays } from "diff";
import type { FileTree } from "../content/content.ts";
import { textAt } from "../guard/compare/file-version.ts";
import { type CacheFolder, remembered } from "../guard/remembered/remembered.ts";

export interface EditedFile {
  path: string;
  /** A text is empty where the file does not exist, or cannot be compared. */
  before: string;
  after: string;
  /** The numbers of the new lines. */
  newLines: Set<number>;
}

/** Beyond this many edits, a minimal diff takes seconds, and lines are only counted. */
const MAX_EDITS = 2000;

const trimmedLines = (text: string) => text.split("\n").map((line) => line.trim());

/** The numbers of the added lines, and the text of the removed ones. */
function lineChanges(before: string, after: string): { added: number[]; gone: string[] } {
  const [oldLines, lines] = [trimmedLines(before), trimmedLines(after)];
  const hunks = diffArrays(oldLines, lines, { maxEditLength: MAX_EDITS }) ?? [
    { value: oldLines, removed: true, added: false },
    { value: lines, removed: false, added: true },
  ];
  const [added, gone]: [number[], string[]] = [[], []];
  let next = 1;
  for (const hunk of hunks) {
    for (const line of hunk.value) {
      if (hunk.removed) gone.push(line);
      else if (hunk.added) added.push(next++);
      else next++;
    }
  }
  return { added, gone };
}

export async function editedFiles(
  before: FileTree,
  after: FileTree,
  paths: readonly string[],
  cache?: CacheFolder,
): Promise<EditedFile[]> {
  const files: EditedFile[] = [];
  const removed = new Map<string, number>();
  for (const path of paths) {
    const [old = "", now = ""] = [(await textAt(before, path))?.text, (await textAt(after, path))?.text];
    const question = { about: ["changed lines"], texts: [old, now] };
    const { added, gone } = await remembered(cache, question, async () => lineChanges(old, now));
    for (const line of gone) removed.set(line, (removed.get(line) ?? 0) + 1);
    files.push({ path, before: old, after: now, newLines: new Set(added) });
  }
  for (const { after: text, newLines } of removed.size > 0 ? files : []) {
    const lines = trimmedLines(text);
    for (const number of newLines) {
      const line = lines[number - 1] ?? "";
      const left = removed.get(line) ?? 0;
      if (left > 0 && newLines.delete(number)) removed.set(line, left - 1);
    }
  }
  return files;
}

/** The first line of each match that has a new line in it. */
export function newMatches({ before, after, newLines }: EditedFile, pattern: RegExp): { line: number; text: string }[] {
  const all = new RegExp(pattern, `${pattern.flags.replace(/[gm]/g, "")}gm`);
  const matches = [...after.matchAll(all)];
  // A line that already had a match may be edited without adding one.
  if (matches.length <= (before.match(all)?.length ?? 0)) return [];
  const lines = after.split("\n");
  let [at, line] = [0, 1];
  return matches.flatMap(({ 0: match, index }) => {
    const start = index + match.length - match.trimStart().length;
    for (; at < start; at++) if (after[at] === "\n") line++;
    const isNew = match
      .trim()
      .split("\n")
      .some((_, offset) => newLines.has(line + offset));
    return isNew ? { line, text: lines[line - 1]?.trim() ?? "" } : [];
  });
}
