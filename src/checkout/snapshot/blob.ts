import { createHash } from "node:crypto";
import { closeSync, lstatSync, openSync, readFileSync, readlinkSync, readSync, type Stats } from "node:fs";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { type BytePath, diskPath, displayPath } from "./byte-paths.ts";
import { FILE_MODES, idOf, isLink, pathOf, type SnapshotEntry } from "./snapshot.ts";

const CHUNK_BYTES = 1 << 20;
let chunk: Buffer | undefined;

const blobHash = (size: number) => createHash("sha1").update(`blob ${size}\0`);

export function blobId(bytes: Uint8Array): string {
  return blobHash(bytes.length).update(bytes).digest("hex");
}

/** Returns undefined if the file is gone, as a deleted tracked file is. Any other failure must not pass for absence. */
function unlessGone<T>(path: BytePath, access: () => T): T | undefined {
  try {
    return access();
  } catch (error) {
    const code = systemCode(error);
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw unreadable(path, code);
  }
}

export function unreadable(path: BytePath, code: string): VouchError {
  return new VouchError(
    "file_unreadable",
    `${displayPath(path)} cannot be read (${code}).`,
    "Make it readable, or add it to .gitignore if it is not source.",
  );
}

export function statFile(root: string, path: BytePath): Stats | undefined {
  return unlessGone(path, () => lstatSync(diskPath(root, path), { throwIfNoEntry: false }));
}

/** Hashes a file or link in bounded memory. Returns undefined for anything else. */
export function hashFile(root: string, path: BytePath, stats: Stats): SnapshotEntry | undefined {
  if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
  const disk = diskPath(root, path);
  const id = unlessGone(path, () =>
    stats.isFile() ? hashBytes(disk, stats.size) : blobId(readlinkSync(disk, "buffer")),
  );
  const mode = stats.isSymbolicLink() ? FILE_MODES.link : stats.mode & 0o100 ? FILE_MODES.executable : FILE_MODES.plain;
  return id && `${mode} ${id} ${path}`;
}

function hashBytes(disk: string | Buffer, size: number): string {
  chunk ??= Buffer.allocUnsafe(CHUNK_BYTES);
  const hash = blobHash(size);
  const fd = openSync(disk, "r");
  try {
    for (let count = readSync(fd, chunk); count > 0; count = readSync(fd, chunk)) hash.update(chunk.subarray(0, count));
  } finally {
    closeSync(fd);
  }
  return hash.digest("hex");
}

/** Reads an entry's bytes, and refuses if they no longer match its id. */
export function readBlob(root: string, entry: SnapshotEntry): Buffer {
  const path = pathOf(entry);
  const disk = diskPath(root, path);
  const bytes = unlessGone(path, () => (isLink(entry) ? readlinkSync(disk, "buffer") : readFileSync(disk)));
  if (bytes && blobId(bytes) === idOf(entry)) return bytes;
  const message = `${displayPath(path)} changed while Vouch was reading the checkout.`;
  throw new VouchError(
    "checkout_changed",
    message,
    "Stop whatever writes to it, or add it to .gitignore; then try again.",
  );
}
