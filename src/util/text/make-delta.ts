import { diffLines } from "diff";
import type { Delta } from "./delta.ts";

/** A diff of more changed lines than this would hold the write lock for longer than the saved space is worth. */
const MAX_CHANGED_LINES = 1000;

export function deltaBetween(base: string, target: string): Delta {
  const changes = diffLines(base, target, { maxEditLength: MAX_CHANGED_LINES });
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
