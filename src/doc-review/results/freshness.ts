import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { changedInputs } from "../../core/verdict/receipt.ts";
import type { Pair } from "../criteria/criteria.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { type Basis, linkFromNote, type Result, type ResultHead } from "./result-file.ts";
import { Results } from "./results.ts";

export type PairState = "fresh" | "stale" | "missing";

export interface PairFreshness extends Pair {
  state: PairState;
  /** What made it stale: "note", "criterion", the path of a source, or "verdict" where it is disputed. */
  changed: string[];
  /** It may lie under the path that the note had before a move. */
  result: Result | undefined;
}

/** Says whether pairs have results that still hold. */
export class Freshness {
  readonly results: Results;
  readonly #fileCache: FileCache;
  #orphans: Result[] | undefined;
  #orphansByInputs: Map<string, Result> | undefined;

  constructor(fileCache: FileCache) {
    this.#fileCache = fileCache;
    this.results = new Results(fileCache);
  }

  /** The results of notes that are gone. */
  get orphans(): Result[] {
    const isGone = (note: string) => !existsSync(join(this.#fileCache.layout.root, note));
    this.#orphans ??= this.results.notes().flatMap((note) => (isGone(note) ? [...this.results.of(note).values()] : []));
    return this.#orphans;
  }

  of(pair: Pair): PairFreshness {
    const { note, criterion } = pair;
    const own = this.results.of(note.path).get(criterion.id);
    const changed = own ? this.#changedSince(own.basis, pair) : [];
    if (own?.isDisputed && changed.length === 0)
      return { note, criterion, state: "stale", changed: ["verdict"], result: own };
    const result = own && changed.length === 0 ? own : this.#leftBehind(pair);
    if (result) return { note, criterion, state: "fresh", changed: [], result };
    return { note, criterion, state: own ? "stale" : "missing", changed, result: own };
  }

  #changedSince(head: Basis, { note, criterion }: Pair): string[] {
    const inputs = { note: head["note-sha256"], criterion: head["criterion-sha256"] };
    const changed = changedInputs(
      { inputs, at: 0 },
      { note: note.versionFor(criterion.watches), criterion: criterion.sha256 },
    );
    // Sources are compared separately, since a file could be named "note" or "criterion".
    for (const [path, version] of head.sources ? Object.entries(head.sources) : [])
      if (this.#fileCache.versionOf(path) !== version) changed.push(path);
    return changed;
  }

  /** The result that the same text earned under another path. */
  #leftBehind(pair: Pair): Result | undefined {
    this.#orphansByInputs ??= new Map(
      this.orphans.map((result) => [`${result.id} ${result.basis["note-sha256"]}`, result]),
    );
    if (this.#orphansByInputs.size === 0) return undefined;
    const { note, criterion } = pair;
    const result = this.#orphansByInputs.get(`${criterion.id} ${note.versionFor(criterion.watches)}`);
    return result && !result.isDisputed && this.#changedSince(movedTo(note.path, result.head), pair).length === 0
      ? result
      : undefined;
  }
}

/** A result for its note's new path, from where the same links must lead to the same texts. */
export function movedTo(note: string, head: ResultHead): ResultHead {
  const anew = (path: string) => posix.join(posix.dirname(note), linkFromNote(head.note, path));
  const sources = Object.entries(head.sources ?? {}).map(([path, version]) => [anew(path), version]);
  return { ...head, note, sources: Object.fromEntries(sources) };
}
