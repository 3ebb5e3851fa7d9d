import { basename } from "node:path";
import { changedPaths, type FileTree } from "../content/content.ts";
import { textAt } from "./compare/file-version.ts";

/** A file that was changed, moved, added or removed. */
export interface FileMove {
  from: string | undefined;
  to: string | undefined;
}

/** Beyond this many pairs, files are matched by id and name alone. */
const MAX_COMPARED_PAIRS = 10_000;

/** Lists the changes to the paths that `matters` accepts, pairing each removed file with the new one that it became. */
export async function movesBetween(
  before: FileTree,
  after: FileTree,
  matters: (path: string) => boolean,
): Promise<FileMove[]> {
  const changed = changedPaths(before, after).filter(matters);
  const added = new Set(changed.filter((path) => !before.has(path)));
  const removed = new Set(changed.filter((path) => !after.has(path)));
  const addedIds = new Set([...added].map((path) => after.get(path)?.id));
  const moves: FileMove[] = [];
  for (const path of changed.filter((path) => before.has(path) && after.has(path))) {
    // The old content may have moved to a new path, with something else taking its place.
    if (addedIds.has(before.get(path)?.id) && ((await before.get(path)?.size()) ?? 0) > 0) {
      removed.add(path);
      added.add(path);
    } else moves.push({ from: path, to: path });
  }
  const pair = (from: string, to: string | undefined) => {
    if (to !== undefined && added.delete(to) && removed.delete(from)) moves.push({ from, to });
  };

  const withSame = (keyOf: (content: FileTree, path: string) => string | undefined) => {
    for (const from of removed)
      pair(
        from,
        [...added].find((to) => keyOf(after, to) === keyOf(before, from)),
      );
  };
  withSame((content, path) => `${content.get(path)?.id} ${basename(path)}`);
  withSame((content, path) => content.get(path)?.id);
  if (removed.size > 0 && removed.size * added.size <= MAX_COMPARED_PAIRS) {
    const linesAt = async (content: FileTree, path: string) =>
      new Set(
        (await textAt(content, path))?.text
          .split("\n")
          .map((line) => line.replace(/[\s;,"']/g, ""))
          .filter((line) => line.length > 3),
      );
    const candidates = await Promise.all([...added].map(async (to) => ({ to, lines: await linesAt(after, to) })));
    for (const from of removed) {
      const old = [...(await linesAt(before, from))];
      const scored = candidates
        .filter(({ to }) => added.has(to))
        .map(({ to, lines }) => ({ to, kept: old.filter((line) => lines.has(line)).length }));
      const [best] = scored.sort((a, b) => b.kept - a.kept);
      if (best && best.kept > old.length / 2) pair(from, best.to);
    }
  }
  withSame((_, path) => basename(path));
  return [
    ...moves,
    ...[...removed].map((from) => ({ from, to: undefined })),
    ...[...added].map((to) => ({ from: undefined, to })),
  ];
}
