// Notices edits that are undone before a run ends, which two snapshots cannot show.

import { type FSWatcher, watch } from "node:fs";
import { posix } from "node:path";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import type { Changes } from "../../core/input/measured-fields.ts";
import { ecosystemOf } from "../../ecosystems/index.ts";
import { isTestPath } from "../project/test-paths.ts";
import { blobId, hashFile, readBlob, statFile } from "./blob.ts";
import { type BytePath, diskPath } from "./byte-paths.ts";
import { changesOf, idOf, pathOf, type Snapshot, type SnapshotEntry } from "./snapshot.ts";

/** A test file that is missing or cut short for longer than this was not just being written again. */
const REWRITE_MS = 100;

/** What a file was seen to be, when it was not as in the snapshot. A missing file counts as empty. */
interface Observation {
  id: string;
  size: number;
  at: number;
  /** When it was next seen to be something else. */
  until?: number;
}

const MAX_OBSERVATIONS = 1000;

/** Tests may change their own fixtures and put them back. */
const isFixture = (path: BytePath) => isTestPath(path) && !ecosystemOf(path);

/** The files that have been written since `time`, whatever they hold now. */
export function writtenSince(root: string, entries: readonly SnapshotEntry[], time: number): BytePath[] {
  return entries.map(pathOf).filter((path) => (statFile(root, path)?.ctimeMs ?? 0) > time && !isFixture(path));
}

/** Watches a snapshot's files, and hashes each whenever it is written. So one that is generated again as it was is no edit. */
export class EditWatch {
  readonly #root: string;
  readonly #began = Date.now();
  readonly #entries: Map<BytePath, SnapshotEntry>;
  readonly #folders: Set<BytePath>;
  readonly #watchers = new Map<BytePath, FSWatcher>();
  /** The system limits the number of watches. In these folders, any write counts as an edit. */
  readonly #unwatched = new Set<BytePath>();
  readonly #observations = new Map<BytePath, Observation[]>();

  constructor(root: string, { entries }: Snapshot) {
    this.#root = root;
    this.#entries = new Map(entries.map((entry) => [pathOf(entry), entry]));
    const folders = new Set([...this.#entries.keys()].map((path) => posix.dirname(path)));
    for (const folder of folders) folders.add(posix.dirname(folder));
    this.#folders = folders;
    for (const folder of folders) this.#watch(folder);
  }

  #watch(folder: BytePath): void {
    const giveUp = () => this.#unwatched.add(folder);
    const onEvent = (_: string, name: string | null) =>
      name === null ? giveUp() : this.#look(posix.join(folder, name));
    this.#watchers.get(folder)?.close();
    try {
      const watcher = watch(diskPath(this.#root, folder), { encoding: "latin1", persistent: false }, onEvent);
      this.#watchers.set(folder, watcher.on("error", giveUp));
    } catch (error) {
      // A folder that is away is watched again when it comes back.
      if (systemCode(error) !== "ENOENT") giveUp();
    }
  }

  #look(path: BytePath): void {
    // A whole folder may be moved aside, and another put in its place.
    if (this.#folders.has(path)) {
      const isInside = (other: BytePath) => `${other}/`.startsWith(`${path}/`);
      for (const folder of this.#folders) if (isInside(folder)) this.#watch(folder);
      for (const file of this.#entries.keys()) if (isInside(file)) this.#look(file);
    }
    const entry = this.#entries.get(path);
    if (!entry || isFixture(path)) return;
    const [now, observations] = [this.#observe(path), this.#observations.get(path) ?? []];
    const last = observations.at(-1);
    if (!now || (last?.id === now.id && last.until === undefined)) return;
    if (last) last.until ??= now.at;
    if (now.id !== idOf(entry) && observations.length < MAX_OBSERVATIONS)
      this.#observations.set(path, [...observations, now]);
  }

  /** Undefined for a file that is being written just now, whose next event will show it. */
  #observe(path: BytePath): Observation | undefined {
    try {
      const stats = statFile(this.#root, path);
      const entry = stats && hashFile(this.#root, path, stats);
      const again = statFile(this.#root, path);
      if (again?.size !== stats?.size || again?.ctimeMs !== stats?.ctimeMs) return undefined;
      return { id: entry ? idOf(entry) : blobId(Buffer.alloc(0)), size: entry ? stats.size : 0, at: Date.now() };
    } catch (error) {
      if (error instanceof VouchError) return undefined;
      throw error;
    }
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  /** The files that held something else for a while. Call it only if all are again as in the snapshot. */
  undoneEdits(): Changes | null {
    const edited = [...this.#observations].filter(([path, observations]) => {
      const bytes = readBlob(this.#root, this.#entries.get(path) as SnapshotEntry);
      const isPartOfIt = ({ id, size }: Observation) => id === blobId(bytes.subarray(0, size));
      const hasLasted = ({ at, until = Date.now() }: Observation) => isTestPath(path) && until - at > REWRITE_MS;
      return observations.some((observation) => !isPartOfIt(observation) || hasLasted(observation));
    });
    const unwatched = [...this.#entries]
      .filter(([path]) => this.#unwatched.has(posix.dirname(path)))
      .map(([, entry]) => entry);
    const paths = [...edited.map(([path]) => path), ...writtenSince(this.#root, unwatched, this.#began)].sort();
    return paths.length > 0 ? changesOf(paths) : null;
  }
}
