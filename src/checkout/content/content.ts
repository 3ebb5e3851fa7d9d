// Keeps the content of starts and handoffs, and compares it with the checkout.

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

interface Differences {
  bytes: string[];
  bytesOrModes: string[];
}

/** Many parts of the guard ask about the same two trees, and a pass over a large one takes milliseconds. */
const compared = new WeakMap<FileTree, WeakMap<FileTree, Differences>>();

function differences(a: FileTree, b: FileTree): Differences {
  const known = compared.get(a)?.get(b);
  if (known) return known;
  const [bytes, modes]: [string[], string[]] = [[], []];
  let shared = 0;
  a.forEach(({ id, mode }, path) => {
    const other = b.get(path);
    if (other) shared++;
    if (other?.id !== id) bytes.push(path);
    else if (other.mode !== mode && process.platform !== "win32") modes.push(path);
  });
  if (shared < b.size) for (const path of b.keys()) if (!a.has(path)) bytes.push(path);
  // Whoever asks is likely to read these files next.
  for (const path of bytes.sort()) for (const content of [a, b]) content.get(path)?.expectRead?.();
  const found = { bytes, bytesOrModes: [...bytes, ...modes].sort() };
  compared.set(a, (compared.get(a) ?? new WeakMap()).set(b, found));
  return found;
}

/** The paths whose bytes differ, or that only one side has. Neither tree may change afterwards. */
export const changedPaths = (a: FileTree, b: FileTree): string[] => [...differences(a, b).bytes];

/** Like `changedPaths`, plus the paths whose mode changed. Modes are ignored on Windows, which does not keep them. */
export const changedPathsOrModes = (a: FileTree, b: FileTree): string[] => [...differences(a, b).bytesOrModes];
