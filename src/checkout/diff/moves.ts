// Pairs a removed file with the added one that took its place, so that a reviewer sees only the lines that differ.

import type { FileDiff, StoredFile } from "../../core/measurement/file-diff.ts";
import type { FileChange } from "../../core/measurement/kept-content.ts";
import { hunksBetween, unified } from "./hunks.ts";

export type MovableFile = FileDiff & Pick<StoredFile, "moved_from" | "moved_to">;

/** As for git, half of the lines must be the same. */
const LEAST_SIMILARITY = 0.5;

/** Each added file is compared with each removed one, so only this many of either are. */
const MOST_COMPARED = 100;

/** The text of a file that was added or removed, from its diff. Each line has its ending. */
function textOf({ lines }: FileDiff): string[] {
  const body = lines.slice(1);
  return body.flatMap((line, at) =>
    line.startsWith("\\") ? [] : `${line.slice(1)}${body[at + 1]?.startsWith("\\") ? "" : "\n"}`,
  );
}

function similarity(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const line of one) if (other.has(line)) shared++;
  return shared / Math.max(1, one.size, other.size);
}

/** Gives the old file of each that has moved. `changes` are those of `files`, in the same order. */
function movesIn(files: readonly FileDiff[], changes: readonly FileChange[]): Map<FileDiff, FileDiff> {
  const ids = new Map(files.map((file, at) => [file, changes[at]?.before ?? changes[at]?.after]));
  const [removed, added] = (["removed", "added"] as const).map(
    (change) => new Set(files.filter((file) => file.change === change)),
  ) as [Set<FileDiff>, Set<FileDiff>];
  const moves = new Map<FileDiff, FileDiff>();
  function pair(to: FileDiff, from: FileDiff | undefined): void {
    if (!from || !added.has(to) || !removed.delete(from)) return;
    added.delete(to);
    moves.set(to, from);
  }

  const byId = new Map([...removed].map((file) => [ids.get(file), file]));
  // Two empty files say nothing about each other.
  for (const file of added) if (file.lines.length > 0 || file.reason !== null) pair(file, byId.get(ids.get(file)));
  const [olds = [], news = []] = [removed, added].map((side) =>
    [...side]
      .slice(0, MOST_COMPARED)
      .map((file) => ({ file, lines: new Set(textOf(file).flatMap((line) => line.trim() || [])) })),
  );
  const scored = news.flatMap((to) => olds.map((from) => ({ to, from, score: similarity(from.lines, to.lines) })));
  for (const { to, from, score } of scored.sort((a, b) => b.score - a.score))
    if (score >= LEAST_SIMILARITY) pair(to.file, from.file);
  return moves;
}

export function withMoves(files: readonly FileDiff[], changes: readonly FileChange[]): MovableFile[] {
  const moves = movesIn(files, changes);
  const targets = new Map([...moves].map(([to, from]) => [from, to]));
  return files.map((file) => {
    const [from, to] = [moves.get(file), targets.get(file)];
    if (to) return { ...file, lines: [], reason: `it has moved to ${to.path}`, moved_to: to.path };
    if (!from) return file;
    const [was, is] = [textOf(from), textOf(file)];
    return {
      ...file,
      lines: unified(hunksBetween(was, is), was, is),
      reason: `it has moved from ${from.path}`,
      moved_from: from.path,
    };
  });
}
