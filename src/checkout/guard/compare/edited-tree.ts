// Has tree-sitter parse a new version of a text from the tree of the old one, and says which parts are as they were.

import type { Parser, Point, Tree } from "@vscode/tree-sitter-wasm";
import { type ArrayChange, diffArrays } from "diff";

/** With more changed lines than this, too little may be left to take over. */
const MAX_EDITS = 1000;

/** A stretch of the new text that has the same characters and the same syntax as before. */
interface Kept {
  start: number;
  end: number;
  /** How far it has moved, in characters and in lines. */
  offset: number;
  lines: number;
}

export interface EditedTree {
  tree: Tree;
  /** The stretch that holds all of a span. Spans must be asked for in the order of their starts. */
  keptAround(start: number, end: number): Kept | undefined;
}

/** It alters `old`. How the parser recovers from an error depends on the tree that it starts from, so it gives up on any. */
export function parseEdited(parser: Parser, old: Tree, before: string, after: string): EditedTree | undefined {
  const kept = old.rootNode.hasError ? undefined : edit(old, before, after);
  if (!kept) return undefined;
  const tree = parser.parse(after, old) as Tree;
  if (tree.rootNode.hasError) return void tree.delete();
  const changed = old.getChangedRanges(tree);
  let [nextKept, nextChanged] = [0, 0];
  const keptAround = (start: number, end: number) => {
    while ((kept[nextKept]?.end ?? Infinity) <= start) nextKept++;
    while ((changed[nextChanged]?.endIndex ?? Infinity) < start) nextChanged++;
    const stretch = kept[nextKept];
    const isChanged = (changed[nextChanged]?.startIndex ?? Infinity) <= end;
    return stretch && stretch.start < start && end < stretch.end && !isChanged ? stretch : undefined;
  };
  return { tree, keptAround };
}

/** Each line keeps its end. */
export const linesIn = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Is undefined if too many lines differ. */
export const hunksBetween = (before: string, after: string): ArrayChange<string>[] | undefined =>
  diffArrays(linesIn(before), linesIn(after), { maxEditLength: MAX_EDITS });

/** Tells the tree of each run of changed lines, and returns the stretches between them. */
function edit(tree: Tree, before: string, after: string): Kept[] | undefined {
  const hunks = hunksBetween(before, after);
  if (!hunks) return undefined;
  const kept: Kept[] = [];
  let start = { index: 0, point: { row: 0, column: 0 } };
  let [offset, lines] = [0, 0];
  for (const { added, removed, value } of hunks) {
    const length = value.reduce((sum, line) => sum + line.length, 0);
    const end = { index: start.index + length, point: pointAfter(start.point, value) };
    if (added || removed) {
      const [oldEnd, newEnd] = added ? [start, end] : [end, start];
      tree.edit({
        startIndex: start.index,
        startPosition: start.point,
        oldEndIndex: oldEnd.index,
        oldEndPosition: oldEnd.point,
        newEndIndex: newEnd.index,
        newEndPosition: newEnd.point,
      });
      offset += newEnd.index - oldEnd.index;
      lines += newEnd.point.row - oldEnd.point.row;
    } else kept.push({ start: start.index, end: end.index, offset, lines });
    if (!removed) start = end;
  }
  return kept;
}

function pointAfter({ row }: Point, lines: readonly string[]): Point {
  const last = lines.at(-1) ?? "";
  return last.endsWith("\n")
    ? { row: row + lines.length, column: 0 }
    : { row: row + lines.length - 1, column: last.length };
}
