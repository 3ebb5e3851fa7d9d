import { diffLines } from "diff";

/** How to make one text from another: pieces to insert, and `[from, to]` stretches to copy. */
export type Delta = (string | [number, number])[];

/** Past this many changed lines, finding them would hold the write lock for longer than the saving is worth. */
const MOST_CHANGES = 1000;

export function deltaBetween(base: string, target: string): Delta {
  const changes = diffLines(base, target, { maxEditLength: MOST_CHANGES });
  if (!changes) return [target];
  const delta: Delta = [];
  let at = 0;
  for (const { added, removed, value } of changes) {
    if (added) delta.push(value);
    else {
      if (!removed) delta.push([at, at + value.length]);
      at += value.length;
    }
  }
  return delta;
}

export function applyDelta(base: string, delta: Delta): string {
  return delta.map((part) => (typeof part === "string" ? part : base.slice(...part))).join("");
}
