// Hands the changed lines to the reporters of a run, and reads what they saw.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import { fileCoverage, type LineState } from "../../core/verdict/coverage.ts";
import type { FileCoverage } from "../../core/verdict/run-evidence.ts";
import {
  LOG_FILE,
  PLAN_FILE,
  type Stretch,
  type WatchEvent,
  type WatchedSource,
  type WatchPlan,
} from "../../ecosystems/interface/line-watch.ts";
import type { RunPlace } from "../../ecosystems/interface/run-support.ts";
import { pathWithin, textOrEmpty } from "../../system/files/files.ts";
import { clip } from "../../util/text/text.ts";
import { isBuiltPath } from "../project/product-code.ts";
import { isTestPath } from "../project/test-paths.ts";
import type { ChangedFile } from "./changed-code.ts";

interface PlannedFile {
  path: string;
  length: number;
  stretches: (Stretch & { changed: number[] })[];
  /** The folder of the reporters that watch it. */
  folder?: string;
}

/** What the reporters of one ecosystem saw. */
interface Seen {
  ran: Set<number>;
  /** The stretches that have code, and the files in which that was looked for. */
  live: Set<number>;
  loaded: Set<string>;
  optional: Set<string>;
  /** Why a stretch may have run unseen, and why any may have. */
  doubts: Map<number, string>;
  doubt?: string;
  hasTests: boolean;
}

const UNWATCHED = "no tests ran where Vouch can watch these lines. Declare a `coverage` file for the check";

export class LineWatch {
  readonly #place: RunPlace;
  readonly #files: PlannedFile[];

  constructor(place: RunPlace, changed: readonly ChangedFile[]) {
    this.#place = place;
    let id = 0;
    this.#files = changed.map(({ path, length, statements }) => {
      const stretches = new Map<number, PlannedFile["stretches"][number]>();
      for (const { stretch, lines, opening, entries, column, changed } of statements) {
        const own = stretches.get(stretch) ?? { id: id++, lines: [], opening, entries, column, changed: [] };
        own.opening ??= opening;
        own.lines.push(...lines.filter((line) => !own.lines.includes(line)));
        own.changed.push(...changed);
        stretches.set(stretch, own);
      }
      return { path, length, stretches: [...stretches.values()] };
    });
  }

  /** See `StartedRun.watchLines`. */
  plan(source: RegExp, folder: string): WatchedSource[] {
    const { root } = this.#place;
    const own = this.#files.filter(({ path }) => source.test(path));
    for (const file of own) file.folder = folder;
    const files = own.map(({ path, length, stretches }) => ({ path: join(root, path), length, stretches }));
    const plan: WatchPlan = { root, files, busyAfter: LIMITS.watchedEntries };
    if (files.length > 0) writeFileSync(join(folder, PLAN_FILE), JSON.stringify(plan));
    return files;
  }

  /** Call this once the command has ended. */
  read(): FileCoverage[] {
    const folders = new Set(this.#files.map(({ folder }) => folder));
    const seen = new Map([...folders].map((folder) => [folder, this.#seenIn(folder)]));
    return this.#files.map((file) => this.#judge(file, seen.get(file.folder) as Seen));
  }

  #seenIn(folder: string | undefined): Seen {
    const seen: Seen = {
      ran: new Set(),
      live: new Set(),
      loaded: new Set(),
      optional: new Set(),
      doubts: new Map(),
      hasTests: false,
    };
    const known = new Set(this.#place.files);
    const hear = (said: WatchEvent) => {
      if (said.event === "ran") for (const id of said.ids) seen.ran.add(id);
      else if (said.event === "tests") seen.hasTests = true;
      else if (said.event === "optional") seen.optional.add(said.path);
      else if (said.event === "loaded") {
        seen.loaded.add(said.path);
        for (const id of said.ids) seen.live.add(id);
      } else if (said.event === "unknown") {
        const reason = clip(said.reason, 200);
        if (said.ids) for (const id of said.ids) seen.doubts.set(id, reason);
        else seen.doubt ??= reason;
      } else {
        const path = pathWithin(this.#place.root, said.path) ?? "";
        if (isTestPath(path)) seen.hasTests = true;
        else if (!said.mapped && (!known.has(path) || isBuiltPath(path)))
          seen.doubt ??= `the tests loaded ${clip(path, 200)}, which has no source map`;
      }
    };
    for (const line of new Set(folder ? textOrEmpty(join(folder, LOG_FILE)).split("\n") : []))
      try {
        hear(JSON.parse(line));
      } catch {
        // A process that is killed may leave half a line.
      }
    return seen;
  }

  #judge({ path, stretches }: PlannedFile, seen: Seen): FileCoverage {
    const absolute = join(this.#place.root, path);
    const isLoaded = seen.loaded.has(absolute);
    const unbuilt = !isLoaded && seen.optional.has(absolute) ? "it may be left out of this build" : undefined;
    const states = new Map<number, LineState>();
    let reason: string | undefined;
    for (const { id, changed } of stretches) {
      if (isLoaded && !seen.live.has(id) && !seen.doubts.has(id)) continue;
      const doubt = seen.doubts.get(id) ?? seen.doubt ?? (seen.hasTests ? unbuilt : UNWATCHED);
      const state = seen.ran.has(id) ? "ran" : doubt ? "unknown" : "missed";
      if (state === "unknown") reason ??= doubt;
      for (const line of changed) states.set(line, state);
    }
    return fileCoverage(path, states, { reason, ...(reason === UNWATCHED && { unwatched: true }) });
  }
}
