// Writes a file under another name and then renames it, so that a reader sees the old file or the new one, never a part.

import {
  chmodSync,
  chownSync,
  linkSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";

/** The suffix of temporary files, so that a listing can leave them out. */
export const TEMPORARY_SUFFIX = ".tmp";

const temporaryFor = (path: string) => `${path}.${process.pid}${TEMPORARY_SUFFIX}`;

interface WriteOptions {
  mode?: number;
  /** The stats of the file being replaced. The new file takes its mode and owner. */
  like?: Stats | undefined;
  /** Whether the data must be on the disk before the file appears. */
  flush?: boolean;
  /** The temporary file's path. A caller that holds a lock can reuse one path, so that kills leave no pile of files. */
  temporary?: string;
  /** Is called just before the rename, to keep the race with a writer that takes no lock as short as possible. */
  onlyIf?(): boolean;
  /** If false, an existing file is kept, even one that another process is creating at this moment. */
  overwrite?: boolean;
}

/** Returns false if `onlyIf` or `overwrite` stopped the write. */
export function writeAtomically(path: string, data: string | Uint8Array, options: WriteOptions = {}): boolean {
  const { like, mode = like && 0o600, flush, temporary = temporaryFor(path), onlyIf, overwrite = true } = options;
  mkdirSync(dirname(path), { recursive: true });
  let isRenamed = false;
  try {
    if (lstatSync(temporary, { throwIfNoEntry: false })) rmSync(temporary);
    writeFileSync(temporary, data, { flag: "wx", mode, flush });
    if (like) copyPermissions(like, temporary);
    if (onlyIf && !onlyIf()) return false;
    (overwrite ? replace : linkSync)(temporary, path);
    isRenamed = overwrite;
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "link") return false;
    throw Object.assign(error as Error, syscall && { path });
  } finally {
    if (!isRenamed) rmSync(temporary, { force: true });
  }
}

/** Windows refuses to replace a file that any program has open, as a reader or a virus scanner has for a moment. */
function replace(temporary: string, path: string): void {
  for (let attemptsLeft = process.platform === "win32" ? 100 : 0; ; attemptsLeft--) {
    try {
      renameSync(temporary, path);
      return;
    } catch (error) {
      if (attemptsLeft === 0 || !/^(EPERM|EBUSY)$/.test(String((error as NodeJS.ErrnoException).code))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

function copyPermissions({ uid, gid, mode }: Stats, path: string): void {
  try {
    chownSync(path, uid, gid);
  } catch {
    // Only root may change a file's owner.
  }
  chmodSync(path, mode);
}

/** Writes atomically when the data is streamed. `fill` must create the file at the path that it is given. */
export async function fillAtomically<T>(path: string, fill: (temporary: string) => Promise<T>): Promise<T> {
  const temporary = temporaryFor(path);
  mkdirSync(dirname(path), { recursive: true });
  try {
    const result = await fill(temporary);
    replace(temporary, path);
    return result;
  } finally {
    rmSync(temporary, { force: true });
  }
}
