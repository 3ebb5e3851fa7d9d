import { existsSync } from "node:fs";
import { join } from "node:path";
import { movedInputs } from "../core/receipt.ts";
import type { Pair } from "./criterion.ts";
import { linksOf } from "./links.ts";
import { type Result, Results } from "./results.ts";
import type { Shelf } from "./shelf.ts";

export type PairState = "fresh" | "stale" | "missing";

export interface Standing extends Pair {
  state: PairState;
  /** What made it stale: "note", "criterion", or the path of a source. */
  changed: string[];
  /** It may lie under the path that the note had before a move. */
  result: Result | undefined;
}

/** Says whether pairs have results that still hold. */
export class Standings {
  readonly results: Results;
  readonly #shelf: Shelf;
  #orphans: Result[] | undefined;
  #orphansByInputs: Map<string, Result> | undefined;

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
    this.results = new Results(shelf);
  }

  /** The results of notes that are gone. */
  get orphans(): Result[] {
    const isGone = (note: string) => !existsSync(join(this.#shelf.layout.root, note));
    this.#orphans ??= this.results.notes().flatMap((note) => (isGone(note) ? [...this.results.of(note).values()] : []));
    return this.#orphans;
  }

  of(pair: Pair): Standing {
    const own = this.results.of(pair.note.path).get(pair.criterion.id);
    const changed = own ? this.#changedSince(own, pair) : [];
    const result = own && changed.length === 0 ? own : this.#leftBehind(pair);
    if (result) return { ...pair, state: "fresh", changed: [], result };
    return { ...pair, state: own ? "stale" : "missing", changed, result: own };
  }

  #changedSince({ head }: Result, { note, criterion }: Pair): string[] {
    const inputs = { note: head["note-sha256"], criterion: head["criterion-sha256"] };
    const sources = head.sources ?? {};
    const now = Object.fromEntries(Object.keys(sources).map((path) => [path, this.#shelf.versionOf(path)]));
    return [
      ...movedInputs({ inputs, at: 0 }, { note: note.versionFor(criterion.watches), criterion: criterion.sha256 }),
      ...movedInputs({ inputs: sources, at: 0 }, now),
    ];
  }

  /** The result that the same text earned under another path. From there, its links must lead to the same sources. */
  #leftBehind(pair: Pair): Result | undefined {
    this.#orphansByInputs ??= new Map(
      this.orphans.map((result) => [`${result.id} ${result.head["note-sha256"]}`, result]),
    );
    if (this.#orphansByInputs.size === 0) return undefined;
    const { note, criterion } = pair;
    const result = this.#orphansByInputs.get(`${criterion.id} ${note.versionFor(criterion.watches)}`);
    if (!result || this.#changedSince(result, pair).length > 0) return undefined;
    const sources = Object.keys(result.head.sources ?? {});
    if (sources.length === 0) return result;
    const [before, now] = [linksOf({ path: result.head.note, text: note.text }), linksOf(note)];
    return sources.every((path) => now.includes(path) || !before.includes(path)) ? result : undefined;
  }
}
