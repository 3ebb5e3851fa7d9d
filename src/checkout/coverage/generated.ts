import { basename, dirname } from "node:path/posix";
import type { FileTree } from "../content/content.ts";
import { textAt } from "../guard/compare/file-version.ts";

const GENERATED =
  /@generated\b|\b(auto-?|automatically )generated (file|code|by|from)\b|\bgenerated\b.*\bdo not (edit|modify)\b|^\W+(this \w+ (is|was) )?(auto-?generated|generated (by|code|file)|do not edit)\b/im;

/** The words by which a file says at its top that a tool wrote it. */
async function markOf(content: FileTree, path: string): Promise<string | undefined> {
  return GENERATED.exec((await textAt(content, path))?.text.slice(0, 1000) ?? "")?.[0];
}

/** How many earlier files are searched for a mark. */
const MAX_PEERS = 30;

/**
 * Whether a tool wrote a file. So that no change excuses itself, its mark must have been there before: in this file,
 * or for a new one in a file of the same folder or name.
 */
export async function isGenerated(before: FileTree, after: FileTree, path: string): Promise<boolean> {
  if (before.has(path))
    return Boolean((await markOf(before, path)) && (!after.has(path) || (await markOf(after, path))));
  const mark = await markOf(after, path);
  if (!mark) return false;
  const peers = [...before.keys()].filter((one) => dirname(one) === dirname(path) || basename(one) === basename(path));
  for (const peer of peers.slice(0, MAX_PEERS)) if ((await markOf(before, peer)) === mark) return true;
  return false;
}
