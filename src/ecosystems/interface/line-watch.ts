// How an ecosystem learns which changed lines to watch in a run, and says which of them ran.

/** Changed statements that follow each other with no way out between them, so that one probe serves them all. */
export interface Stretch {
  /** Unique in the run. */
  id: number;
  /** The lines of those statements, without those of the blocks inside them. */
  lines: number[];
  /** The first of these lines before which another statement of a function could be put. */
  opening: number | undefined;
  /** Where its function and that function's loops begin. Code there shows how often the function does its work. */
  entries: number[];
  /** If its line also defines its function: the column from which code belongs to that function. */
  column?: number;
}

export interface WatchedSource {
  /** Absolute. */
  path: string;
  /** Of its text, in UTF-16 code units. */
  length: number;
  stretches: Stretch[];
}

/** What the reporters find in `PLAN_FILE`. */
export interface WatchPlan {
  root: string;
  files: WatchedSource[];
  /** How often a function may be entered or loop, where watching it keeps it slow. */
  busyAfter: number;
}

export const PLAN_FILE = "coverage.json";

/** Every process appends its events to this file beside the plan, each as a line of JSON. */
export const LOG_FILE = "coverage.jsonl";

export type WatchEvent =
  /** A watched file was loaded, and these are its stretches that have code. */
  | { event: "loaded"; path: string; ids: number[] }
  | { event: "ran"; ids: number[] }
  /** These, or else all, may have run unseen. */
  | { event: "unknown"; reason: string; ids?: number[] }
  /** This file is built only on some platforms, so it says nothing if it is not loaded. */
  | { event: "optional"; path: string }
  /** Tests ran in a process that was watched. */
  | { event: "tests" }
  /** A file below the root was loaded. It counts as `tests` if it is one, and hides its sources if it was built without a map. */
  | { event: "script"; path: string; mapped: boolean };
