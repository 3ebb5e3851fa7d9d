import { createReadStream } from "node:fs";
import type { GitCall } from "../../system/git/git.ts";
import { blobId, readBlob, statFile } from "../snapshot/blob.ts";
import { diskPath, displayPath } from "../snapshot/byte-paths.ts";
import { FILE_MODES, idOf, isLink, modeOf, pathOf, type Snapshot } from "../snapshot/snapshot.ts";
import { GitObjects, SUBMODULE_MODE } from "./git-files.ts";

export interface ContentFile {
  id: string;
  mode: string;
  size(): number | Promise<number>;
  read(): Promise<Buffer>;
  /** Reads a file that may be too large to hold. */
  chunks?(): AsyncIterable<Uint8Array>;
  /** Says that it will be read soon, so that it can be read together with others. */
  expectRead?(): void;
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
        ...(!isLink(entry) && { chunks: () => createReadStream(diskPath(root, pathOf(entry))) }),
      },
    ]),
  );
}

export function fileFromBytes(bytes: Buffer, mode: string = FILE_MODES.plain): ContentFile {
  return { id: blobId(bytes), mode, size: () => bytes.length, read: async () => bytes };
}

/** Lists the files of a commit or tree, or returns null if the repository lacks it. `options` precede git's command. */
export async function contentInGit(id: string, call: GitCall, options: string[] = []): Promise<FileTree | null> {
  const files = await new GitObjects(call, options).tree(id);
  for (const [path, { mode }] of files ?? []) if (mode === SUBMODULE_MODE) files?.delete(path);
  return files;
}

/** The paths whose bytes differ, or that only one side has. Whoever asks is likely to read those files next. */
export function changedPaths(a: FileTree, b: FileTree): string[] {
  const paths: string[] = [];
  let shared = 0;
  for (const [path, { id }] of a) {
    const other = b.get(path);
    if (other) shared++;
    if (other?.id !== id) paths.push(path);
  }
  if (shared < b.size) for (const path of b.keys()) if (!a.has(path)) paths.push(path);
  for (const path of paths.sort()) for (const content of [a, b]) content.get(path)?.expectRead?.();
  return paths;
}

/** Like `changedPaths`, plus the paths whose mode changed. Modes are ignored on Windows, which does not keep them. */
export function changedPathsOrModes(a: FileTree, b: FileTree): string[] {
  const remoded = process.platform === "win32" ? [] : [...b].filter(([path, { mode }]) => a.get(path)?.mode !== mode);
  return [...new Set([...changedPaths(a, b), ...remoded.map(([path]) => path)])].sort();
}
