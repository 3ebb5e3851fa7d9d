import { readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { SETTLING_TIME, unlessDiskFails } from "../../system/files/files.ts";
import { sha256 } from "../../util/hash/hash.ts";
import type { Repository } from "../repository/repository.ts";
import { hashFile, statFile } from "./blob.ts";
import type { BytePath } from "./byte-paths.ts";
import { byPath, manifestOf, pathOf, type Snapshot, type SnapshotEntry, snapshotIn, snapshotOf } from "./snapshot.ts";

// Git's own shortcuts miss edits (assume-unchanged, a restored mtime), so Vouch hashes the bytes itself and caches each
// hash with a stamp: the file's size, mtime, ctime, inode and mode. No program can set ctime back.
//
// The cache file holds, in order: the manifest's version, the key of the listing that the manifest covers completely,
// the count of entries, a stamp for each, and the manifest. The key and stamps need no checksum, since damaged ones
// match nothing.

const HASH_BYTES = 64;
const COUNT_AT = 2 * HASH_BYTES;
const HEADER_BYTES = COUNT_AT + 8;
const NO_KEY = "-".repeat(HASH_BYTES);
const STAMP_LENGTH = 5;

const FILES_BETWEEN_PAUSES = 2000;

const stampOf = ({ size, mtimeMs, ctimeMs, ino, mode }: Stats) => [size, mtimeMs, ctimeMs, ino, mode];

function readCache(file: string): { kept: Snapshot; key: string; stamps: Float64Array } {
  const bytes = unlessDiskFails(() => readFileSync(file));
  const count = bytes && bytes.length >= HEADER_BYTES ? bytes.readDoubleLE(COUNT_AT) : -1;
  const end = HEADER_BYTES + count * STAMP_LENGTH * Float64Array.BYTES_PER_ELEMENT;
  if (bytes && Number.isInteger(count) && count >= 0 && end < bytes.length) {
    const kept = snapshotIn(bytes.subarray(end));
    const stamps = new Float64Array(count * STAMP_LENGTH);
    bytes.copy(new Uint8Array(stamps.buffer), 0, HEADER_BYTES);
    const key = bytes.toString("latin1", HASH_BYTES, COUNT_AT);
    if (kept.version === bytes.toString("latin1", 0, HASH_BYTES)) return { kept, key, stamps };
  }
  return { kept: snapshotOf([]), key: NO_KEY, stamps: new Float64Array() };
}

/** The cache is held as flat arrays and one text, since a string for each file would cost more than its `lstat` call. */
export class HashCache {
  readonly #root: string;
  readonly #file: string;
  readonly #settledBefore = Date.now() - SETTLING_TIME;
  readonly #cached: Snapshot;
  readonly #key: string;
  readonly #text: string;
  readonly #stamps: Float64Array;
  readonly #count: number;
  /** Where each cached entry begins in the manifest, and where the last one ends. */
  readonly #starts: Uint32Array;
  readonly #unchanged: Uint8Array;
  /** The results of `lookUp` so far: ranges of cached entries, and files that had to be hashed. */
  readonly #found: ({ from: number; to: number } | { entry: SnapshotEntry; stamp: number[] | undefined })[] = [];
  #cursor = 0;

  constructor({ root, folder }: Repository) {
    // The shorter a path, the quicker the kernel resolves it.
    this.#root = root === process.cwd() ? "." : root;
    this.#file = join(folder, "cache", `hashes-${sha256(root).slice(0, 16)}`);
    ({ kept: this.#cached, key: this.#key, stamps: this.#stamps } = readCache(this.#file));
    this.#text = this.#cached.manifest.toString("latin1");
    this.#count = this.#stamps.length / STAMP_LENGTH;
    this.#starts = new Uint32Array(this.#count + 1);
    this.#unchanged = new Uint8Array(this.#count);
  }

  /** Checks the entries against the disk, which is most of a snapshot's work. It pauses so that git's output can flow. */
  async revalidate(): Promise<void> {
    for (let start = 0; start < this.#count; start += FILES_BETWEEN_PAUSES) {
      await new Promise(setImmediate);
      const end = Math.min(start + FILES_BETWEEN_PAUSES, this.#count);
      for (let index = start; index < end; index++) {
        this.#starts[index + 1] = this.#text.indexOf("\0", this.#starts[index]) + 1;
        this.#unchanged[index] = Number(this.#isUnchanged(index));
      }
    }
  }

  #entryAt(index: number): SnapshotEntry {
    return this.#text.slice(this.#starts[index], (this.#starts[index + 1] as number) - 1);
  }

  #isUnchanged(index: number): boolean {
    const stamps = this.#stamps;
    const at = index * STAMP_LENGTH;
    try {
      const stats = statFile(this.#root, pathOf(this.#entryAt(index)));
      return (
        stats !== undefined &&
        stats.size === stamps[at] &&
        stats.mtimeMs === stamps[at + 1] &&
        stats.ctimeMs === stamps[at + 2] &&
        stats.ino === stamps[at + 3] &&
        stats.mode === stamps[at + 4]
      );
    } catch {
      // The file may no longer be source, so an error is reported only if it is looked up.
      return false;
    }
  }

  /** Returns the cached snapshot if it was made from the listing with this key, and none of its files has changed. */
  unchangedFor(key: string): Snapshot | undefined {
    return key === this.#key && !this.#unchanged.includes(0) ? this.#cached : undefined;
  }

  /** Returns the entry for `path`, "folder" for a folder, or undefined if there is nothing to hash. */
  lookUp(path: BytePath): SnapshotEntry | "folder" | undefined {
    const index = this.#indexOf(path);
    if (index !== -1 && this.#unchanged[index]) {
      const last = this.#found.at(-1);
      if (last && "to" in last && last.to === index) last.to++;
      else this.#found.push({ from: index, to: index + 1 });
      return this.#entryAt(index);
    }
    const stats = statFile(this.#root, path);
    if (!stats) return undefined;
    if (stats.isDirectory()) return "folder";
    const entry = hashFile(this.#root, path, stats);
    const isSettled = Math.max(stats.mtimeMs, stats.ctimeMs) < this.#settledBefore;
    if (entry) this.#found.push({ entry, stamp: isSettled ? stampOf(stats) : undefined });
    return entry;
  }

  /** Paths are mostly looked up in the cache's own order, so the next entry is tried before a binary search. */
  #indexOf(path: BytePath): number {
    let low = this.#cursor;
    if (!this.#isAt(low, path)) {
      low = 0;
      for (let high = this.#count; low < high; ) {
        const middle = (low + high) >> 1;
        if (pathOf(this.#entryAt(middle)) < path) low = middle + 1;
        else high = middle;
      }
      if (!this.#isAt(low, path)) return -1;
    }
    this.#cursor = low + 1;
    return low;
  }

  #isAt(index: number, path: BytePath): boolean {
    return index < this.#count && pathOf(this.#entryAt(index)) === path;
  }

  /** Makes a snapshot of the files that were looked up, in that order. */
  snapshot(): Snapshot {
    const { manifest } = this.#cached;
    const parts = this.#found.map((part) =>
      "entry" in part ? manifestOf([part.entry]) : manifest.subarray(this.#starts[part.from], this.#starts[part.to]),
    );
    const isKept = parts.length === 1 && parts[0]?.equals(manifest);
    return isKept ? this.#cached : snapshotIn(Buffer.concat(parts));
  }

  /** Writes the cache if it has changed, with only the files that were looked up. `listed` is the listing's key, if it held only files. */
  save(listed: string | undefined): void {
    const hashed = this.#found.filter((part) => "entry" in part);
    const key = listed !== undefined && hashed.every(({ stamp }) => stamp) ? listed : NO_KEY;
    if (!hashed.some(({ stamp }) => stamp) && (key === NO_KEY || key === this.#key)) return;
    const all: { entry: SnapshotEntry; stamp: ArrayLike<number> }[] = [];
    for (const part of this.#found) {
      if ("entry" in part) {
        if (part.stamp) all.push({ entry: part.entry, stamp: part.stamp });
        continue;
      }
      for (let index = part.from; index < part.to; index++) {
        const stamp = this.#stamps.subarray(index * STAMP_LENGTH, (index + 1) * STAMP_LENGTH);
        all.push({ entry: this.#entryAt(index), stamp });
      }
    }
    all.sort((a, b) => byPath(a.entry, b.entry));
    const stamps = new Float64Array(all.length * STAMP_LENGTH);
    for (const [index, { stamp }] of all.entries()) stamps.set(stamp, index * STAMP_LENGTH);
    const { version, manifest } = snapshotOf(all.map(({ entry }) => entry));
    const header = Buffer.alloc(HEADER_BYTES, version + key, "latin1");
    header.writeDoubleLE(all.length, COUNT_AT);
    const bytes = Buffer.concat([header, new Uint8Array(stamps.buffer), manifest]);
    unlessDiskFails(() => writeAtomically(this.#file, bytes));
  }
}
