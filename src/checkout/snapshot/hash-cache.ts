import { readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../core/hash.ts";
import { unlessDiskFails, writeAtomically } from "../files.ts";
import type { Repository } from "../locate.ts";
import { SETTLING_TIME } from "../memo.ts";
import { hashFile, statFile } from "./blob.ts";
import type { BytePath } from "./paths.ts";
import { byPath, type Entry, entriesOf, manifestOf, pathOf } from "./snapshot.ts";

// Git's own shortcuts miss edits (assume-unchanged, a restored mtime), so Vouch hashes the bytes itself and
// remembers each hash with the file's size, mtime, ctime, inode and mode. No program can set ctime back.
//
// The file is a checksum of the rest, a count, those five numbers for each entry, and the entries as a manifest.

const CHECKSUM_BYTES = 64;
const HEADER_BYTES = CHECKSUM_BYTES + 8;
const STAMP_LENGTH = 5;

const FILES_BETWEEN_PAUSES = 2000;

const stampOf = ({ size, mtimeMs, ctimeMs, ino, mode }: Stats) => [size, mtimeMs, ctimeMs, ino, mode];

/** It holds flat arrays, since an object for each of many thousand files would cost more than the `lstat` calls. */
export class HashCache {
  readonly #root: string;
  readonly #file: string;
  readonly #settledBefore = Date.now() - SETTLING_TIME;
  readonly #entries: Entry[] = [];
  readonly #manifest: Buffer | undefined;
  readonly #stamps: Float64Array = new Float64Array();
  readonly #unchanged: Uint8Array;
  readonly #used: number[] = [];
  readonly #learnt: { entry: Entry; stamp: ArrayLike<number> }[] = [];
  #cursor = 0;

  constructor({ root, folder }: Repository) {
    // The shorter a path, the quicker the kernel resolves it.
    this.#root = root === process.cwd() ? "." : root;
    this.#file = join(folder, "cache", `hashes-${sha256(root).slice(0, 16)}`);
    const bytes = unlessDiskFails(() => readFileSync(this.#file));
    if (bytes && bytes.toString("latin1", 0, CHECKSUM_BYTES) === sha256(bytes.subarray(CHECKSUM_BYTES))) {
      this.#stamps = new Float64Array(bytes.readDoubleLE(CHECKSUM_BYTES) * STAMP_LENGTH);
      const end = HEADER_BYTES + bytes.copy(new Uint8Array(this.#stamps.buffer), 0, HEADER_BYTES);
      this.#manifest = bytes.subarray(end);
      this.#entries = entriesOf(this.#manifest);
    }
    this.#unchanged = new Uint8Array(this.#entries.length);
  }

  /** Checks the entries against the disk, which is most of a snapshot's work. It pauses so that git's output can flow. */
  async revalidate(): Promise<void> {
    for (let start = 0; start < this.#entries.length; start += FILES_BETWEEN_PAUSES) {
      await new Promise(setImmediate);
      const end = Math.min(start + FILES_BETWEEN_PAUSES, this.#entries.length);
      for (let index = start; index < end; index++) this.#unchanged[index] = Number(this.#isUnchanged(index));
    }
  }

  #isUnchanged(index: number): boolean {
    const stamps = this.#stamps;
    const at = index * STAMP_LENGTH;
    try {
      const stats = statFile(this.#root, pathOf(this.#entries[index] as Entry));
      return (
        stats !== undefined &&
        stats.size === stamps[at] &&
        stats.mtimeMs === stamps[at + 1] &&
        stats.ctimeMs === stamps[at + 2] &&
        stats.ino === stamps[at + 3] &&
        stats.mode === stamps[at + 4]
      );
    } catch {
      // It may no longer be source, so trouble with it is reported only if it is looked up.
      return false;
    }
  }

  /** The entry for `path`, "folder" where that is one, or undefined where there is nothing to hash. */
  lookUp(path: BytePath): Entry | "folder" | undefined {
    const index = this.#indexOf(path);
    if (this.#unchanged[index]) {
      this.#used.push(index);
      return this.#entries[index];
    }
    const stats = statFile(this.#root, path);
    if (!stats) return undefined;
    if (stats.isDirectory()) return "folder";
    const entry = hashFile(this.#root, path, stats);
    if (entry && Math.max(stats.mtimeMs, stats.ctimeMs) < this.#settledBefore)
      this.#learnt.push({ entry, stamp: stampOf(stats) });
    return entry;
  }

  /** Paths are mostly looked up in the order in which they are kept, so the next entry is tried first. */
  #indexOf(path: BytePath): number {
    const pathAt = (index: number) => pathOf(this.#entries[index] ?? "");
    let low = this.#cursor;
    if (pathAt(low) !== path) {
      low = 0;
      for (let high = this.#entries.length; low < high; ) {
        const middle = (low + high) >> 1;
        if (pathAt(middle) < path) low = middle + 1;
        else high = middle;
      }
      if (pathAt(low) !== path) return -1;
    }
    this.#cursor = low + 1;
    return low;
  }

  /** The manifest of these entries, where they are just those that the cache holds. */
  manifestOf(entries: readonly Entry[]): Buffer | undefined {
    const isSame =
      entries.length === this.#entries.length && entries.every((entry, index) => entry === this.#entries[index]);
    return isSame ? this.#manifest : undefined;
  }

  /** Writes the cache if it has learnt something, keeping only what was looked up. */
  save(): void {
    if (this.#learnt.length === 0) return;
    const kept = this.#used.map((index) => ({
      entry: this.#entries[index] as Entry,
      stamp: this.#stamps.subarray(index * STAMP_LENGTH, (index + 1) * STAMP_LENGTH),
    }));
    const all = [...kept, ...this.#learnt].sort((a, b) => byPath(a.entry, b.entry));
    const stamps = new Float64Array(all.length * STAMP_LENGTH);
    for (const [index, { stamp }] of all.entries()) stamps.set(stamp, index * STAMP_LENGTH);
    const count = Buffer.alloc(8);
    count.writeDoubleLE(all.length);
    const body = Buffer.concat([count, new Uint8Array(stamps.buffer), manifestOf(all.map(({ entry }) => entry))]);
    unlessDiskFails(() => writeAtomically(this.#file, Buffer.concat([Buffer.from(sha256(body)), body])));
  }
}
