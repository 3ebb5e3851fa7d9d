import { diffLines } from "diff";
import { changedPathsOrModes, type FileTree } from "../content/content.ts";
import { textAt } from "../guard/compare/file-version.ts";

/** A file that is binary or too large to compare counts, and its lines do not. A moved file counts once. */
export interface ChangeSize {
  files: number;
  added: number;
  removed: number;
}

/** Beyond this many changed lines, a file counts as rewritten, since a minimal diff would take seconds. */
const LONGEST_EDIT = 2000;

export async function sizeOf(before: FileTree, after: FileTree): Promise<ChangeSize> {
  const paths = changedPathsOrModes(before, after);
  const idsOnlyIn = (one: FileTree, other: FileTree) =>
    new Set(paths.filter((path) => !other.has(path)).map((path) => one.get(path)?.id));
  const [left, arrived] = [idsOnlyIn(before, after), idsOnlyIn(after, before)];
  const size = { files: 0, added: 0, removed: 0 };
  for (const path of paths) {
    if (!after.has(path) && arrived.has(before.get(path)?.id)) continue;
    size.files++;
    if (!before.has(path) && left.has(after.get(path)?.id)) continue;
    const [old = "", now = ""] = await Promise.all(
      [before, after].map(async (side) => (await textAt(side, path))?.text),
    );
    const hunks = old && now && diffLines(old, now, { maxEditLength: LONGEST_EDIT });
    for (const side of ["added", "removed"] as const) {
      const whole = side === "added" ? now : old;
      size[side] += hunks
        ? hunks.reduce((sum, hunk) => sum + (hunk[side] ? hunk.count : 0), 0)
        : whole.split("\n").length - Number(whole === "" || whole.endsWith("\n"));
    }
  }
  return size;
}
