import { lstatSync, realpathSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { decodeText } from "../../core/input/decode.ts";
import { SECOND } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { readBytes } from "../../system/files/files.ts";
import { waitForLock } from "../../system/process/lock.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { quoted } from "../../util/text/text.ts";
import { pathInside } from "../facts/read-source-files.ts";
import type { FileSnapshot, FileStore } from "../workspace/file-store.ts";

/** A write holds its lock for milliseconds, so one this old was left by a process that died. */
const LOCK_LIFE = 10 * SECOND;

/** Resolves every link in a path, even if its last parts do not exist yet. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (systemCode(error) !== "ENOENT" || lstatSync(path, { throwIfNoEntry: false }))
      throw new VouchError(
        "file_unreadable",
        `${path} leads nowhere (${systemCode(error)}).`,
        "Check the path, and any link in it.",
      );
    return join(realPath(dirname(path)), basename(path));
  }
}

/** A store of the files under `root`, with relative paths starting at `cwd`. Its writes lock, across processes too. */
export function diskFiles(root: string, cwd = root): FileStore {
  function locate(path: string): string {
    const real = realPath(resolve(cwd, path));
    if (pathInside({ root: realPath(root) }, real) !== undefined) return real;
    throw new VouchError(
      "not_allowed",
      `${quoted(path)} is not a file of this project.`,
      "Use one inside it, and outside .git.",
    );
  }

  /** The version uses the change time, which cannot be set back, of both the file and any link to it. */
  function stampOf(path: string, real: string): { identity: string; version: string } | null {
    const [file, name] = [
      statSync(real, { bigint: true, throwIfNoEntry: false }),
      lstatSync(resolve(cwd, path), { bigint: true, throwIfNoEntry: false }),
    ];
    if (!file || !name) return null;
    if (!file.isFile()) throw new VouchError("file_unreadable", `${quoted(path)} is not a plain file.`, "Name a file.");
    return {
      identity: `${file.dev}:${file.ino}`,
      version: [real, file.ino, file.ctimeNs, name.ino, name.ctimeNs].join(),
    };
  }

  function read(path: string): FileSnapshot | null {
    const real = locate(path);
    const stamp = stampOf(path, real);
    if (!stamp) return null;
    const bytes = readBytes(real, LIMITS.assetBytes);
    if (stampOf(path, real)?.version !== stamp.version) return read(path);
    const [hash, text] = [sha256(bytes), bytes.toString()];
    const isTranscoded = !bytes.equals(Buffer.from(text));
    return {
      identity: stamp.identity,
      location: `${hostname()}:${real}`,
      // With the hash, two writes within one tick of the file system's clock still differ.
      version: sha256(`${stamp.version},${hash}`).slice(0, 16),
      sha256: hash,
      content: isTranscoded ? decodeText(bytes, { name: quoted(path) }) : text,
      isTranscoded,
    };
  }

  return {
    read: async (path) => read(path),
    async compareAndWrite(path, version, content) {
      const real = locate(path);
      // The lock and the temporary file are named by a hash, since the file's own name plus a suffix could be too long.
      const beside = join(dirname(real), `.vouch-${sha256(real).slice(0, 12)}`);
      const release = await waitForLock(`${beside}-lock`, LOCK_LIFE);
      try {
        const isWritten = writeAtomically(real, content, {
          temporary: `${beside}.${process.pid}`,
          like: statSync(real, { throwIfNoEntry: false }),
          flush: true,
          onlyIf: () => (read(path)?.version ?? null) === version,
        });
        return isWritten ? read(path) : null;
      } finally {
        release();
      }
    },
  };
}
