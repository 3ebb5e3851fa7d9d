// Writes a file under another name and then renames it, so that a reader sees the old file or the new one, never a part.

import { chmodSync, chownSync, linkSync, mkdirSync, renameSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** The end of a temporary file's name, by which a listing can leave it out. */
export const TEMPORARY_SUFFIX = ".tmp";

const temporaryFor = (path: string) => `${path}.${process.pid}${TEMPORARY_SUFFIX}`;

interface WriteOptions {
  mode?: number;
  /** The file that is replaced, whose mode and owner the new one takes. */
  like?: Stats | undefined;
  /** Whether the data must be on the disk before the file appears. */
  flush?: boolean;
  /** Where the data goes first. A caller who holds a lock can use one name always, so that a kill leaves no litter. */
  temporary?: string;
  /** Asked at the last moment, to leave a writer that takes no lock the least time to slip in. */
  onlyIf?(): boolean;
  /** With false, a file that is already there stays, also one that another process is making just now. */
  overwrite?: boolean;
}

/** Returns false where `onlyIf` or `overwrite` stopped the write. */
export function writeAtomically(path: string, data: string | Uint8Array, options: WriteOptions = {}): boolean {
  const { like, mode = like && 0o600, flush, temporary = temporaryFor(path), onlyIf, overwrite = true } = options;
  mkdirSync(dirname(path), { recursive: true });
  try {
    rmSync(temporary, { force: true });
    writeFileSync(temporary, data, { flag: "wx", mode, flush });
    if (like) copyPermissions(like, temporary);
    if (onlyIf && !onlyIf()) return false;
    (overwrite ? renameSync : linkSync)(temporary, path);
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "link") return false;
    throw Object.assign(error as Error, syscall && { path });
  } finally {
    rmSync(temporary, { force: true });
  }
}

function copyPermissions({ uid, gid, mode }: Stats, path: string): void {
  try {
    chownSync(path, uid, gid);
  } catch {
    // Only root may give a file away.
  }
  chmodSync(path, mode);
}

/** The same for data that is not at hand whole: `fill` makes the file at the path that it is given. */
export async function fillAtomically<T>(path: string, fill: (temporary: string) => Promise<T>): Promise<T> {
  const temporary = temporaryFor(path);
  mkdirSync(dirname(path), { recursive: true });
  try {
    const result = await fill(temporary);
    renameSync(temporary, path);
    return result;
  } finally {
    rmSync(temporary, { force: true });
  }
}
