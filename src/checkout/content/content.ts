import { LIMITS } from "../../core/input/limits.ts";
import { askGit, type GitCall, git } from "../../system/git/git.ts";
import { blobId, readBlob, statFile } from "../snapshot/blob.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import { FILE_MODES, idOf, modeOf, pathOf, type Snapshot } from "../snapshot/snapshot.ts";

export interface ContentFile {
  id: string;
  mode: string;
  size(): number;
  read(): Promise<Buffer>;
}

/** The files of a checkout or a commit, by path. */
export type FileTree = ReadonlyMap<string, ContentFile>;

export function contentOnDisk(root: string, { entries }: Snapshot): FileTree {
  return new Map(
    entries.map((entry) => [
      displayPath(pathOf(entry)),
      {
        id: idOf(entry),
        mode: modeOf(entry),
        size: () => statFile(root, pathOf(entry))?.size ?? 0,
        read: async () => readBlob(root, entry),
      },
    ]),
  );
}

export function fileFromBytes(bytes: Buffer, mode: string = FILE_MODES.plain): ContentFile {
  return { id: blobId(bytes), mode, size: () => bytes.length, read: async () => bytes };
}

export const isObjectId = (text: string): boolean => /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(text);

/** Lists the files of a commit or tree, or returns null if the repository lacks it. `options` precede git's command. */
export async function contentInGit(id: string, call: GitCall, options: string[] = []): Promise<FileTree | null> {
  const listing = isObjectId(id)
    ? await git([...options, "ls-tree", "-r", "-l", "-z", "--full-tree", id], call).then(
        (bytes) => bytes.toString("latin1"),
        () => null,
      )
    : null;
  if (listing === null) return null;
  return new Map(
    [...listing.matchAll(/(\d+) blob (\w+) +(\d+)\t([^\0]+)\0/g)].map(([, mode = "", id = "", size, path = ""]) => [
      displayPath(path),
      { id, mode, size: () => Number(size), read: () => git([...options, "cat-file", "blob", id], call) },
    ]),
  );
}

/** Reads a blob by its id. Returns null if the repository lacks it. */
export async function blobInGit(id: string, call: GitCall, options: string[] = []): Promise<Buffer | "too-big" | null> {
  const size = isObjectId(id) ? await askGit([...options, "cat-file", "-s", `${id}^{blob}`], call) : null;
  if (size === null) return null;
  return Number(size) > LIMITS.comparedFileBytes ? "too-big" : git([...options, "cat-file", "blob", id], call);
}

/** The paths whose bytes differ, or that only one side has. */
export function changedPaths(a: FileTree, b: FileTree): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path)?.id !== b.get(path)?.id).sort();
}

/** Like `changedPaths`, plus the paths whose mode changed. Modes are ignored on Windows, which does not keep them. */
export function changedPathsOrModes(a: FileTree, b: FileTree): string[] {
  const remoded = process.platform === "win32" ? [] : [...b].filter(([path, { mode }]) => a.get(path)?.mode !== mode);
  return [...new Set([...changedPaths(a, b), ...remoded.map(([path]) => path)])].sort();
}
