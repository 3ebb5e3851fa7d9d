import type { Environment } from "../../system/environment/environment.ts";
import { git } from "../../system/git/git.ts";
import { unreadable } from "./blob.ts";
import { type BytePath, bytePath } from "./byte-paths.ts";

/** The files that git tracks or does not ignore. */
export interface Listing {
  untracked: BytePath[];
  /** The tracked files as git printed them. */
  printed: Buffer;
  /** Yields the tracked files in order, one at a time, since holding them all would keep the garbage collector busy. */
  tracked(): Iterable<BytePath>;
}

const UNTRACKED = "?".charCodeAt(0);

export async function listFiles(root: string, prefix: BytePath, env: Environment): Promise<Listing> {
  const onWarning = (warning: string) => {
    const folder = /could not open directory '(.*)': Permission denied/.exec(warning)?.[1];
    if (folder !== undefined) throw unreadable(prefix + bytePath(folder), "EACCES");
  };
  const args = ["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"];
  // Each record is a letter, a space and a path. Git prints the untracked ones first.
  const output = await git(args, { cwd: root, env, onWarning });
  const untracked: BytePath[] = [];
  let first = 0;
  while (output[first] === UNTRACKED) {
    const stop = output.indexOf(0, first);
    untracked.push(prefix + output.toString("latin1", first + 2, stop));
    first = stop + 1;
  }

  function* tracked(): Iterable<BytePath> {
    const text = output.toString("latin1", first);
    for (let start = 0, previous = ""; start < text.length; ) {
      const stop = text.indexOf("\0", start);
      const path = prefix + text.slice(start + 2, stop);
      // A file in a merge conflict is listed once for each side.
      if (path !== previous) yield path;
      previous = path;
      start = stop + 1;
    }
  }
  return { untracked, printed: output.subarray(first), tracked };
}

/** Merges a few unsorted paths into many sorted ones. */
export function* mergeSorted(many: Iterable<BytePath>, few: readonly BytePath[]): Iterable<BytePath> {
  const waiting = few.toSorted().reverse();
  for (const path of many) {
    while (waiting.length > 0 && (waiting.at(-1) as BytePath) < path) yield waiting.pop() as BytePath;
    yield path;
  }
  yield* waiting.reverse();
}
