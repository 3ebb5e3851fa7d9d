// What checkout code measures and hands to the ledger, which never reads a file or runs a command itself.

import type { Concern } from "../verdict/concern.ts";

/** A worktree on a machine. */
export interface Place {
  machine: string;
  worktree: string;
}

/** What decides the meaning of a check's pass, with secrets masked. */
export interface Declaration {
  version: string;
  fields: Record<string, string>;
}

export interface DeclaredCheck {
  name: string;
  declaration: Declaration;
}

/** The inputs of a command run. The last three count only under strict binding. */
export type RunInputs = {
  declaration: string;
  source: string;
  head?: string;
  index?: string;
  /** Counts the tool calls that may have changed the worktree. */
  calls?: string;
};

export type PathState = "present" | "absent" | "unreadable";

/** A path is relative to the top of the checkout where it lies within. */
export interface MeasuredPath {
  path: string;
  state: PathState;
}

/** A list of paths that may have been cut. */
export interface Changes {
  paths: string[];
  total: number;
}

export interface MeasuredCheck {
  name: string;
  /** Null where vouch.toml does not name this check. */
  declaration: Declaration | null;
  inputs: RunInputs;
  max_age_ms: number | null;
  /** How the source differs from the version `since`, where that version is known on this machine. */
  changes: (Changes & { since: string }) | null;
}

export interface UnmeasuredCheck {
  name: string;
  problem: string;
  fix: string;
}

/** One note and one criterion of a required review. `unbacked` is a result that no model's answer on this machine bears out. */
export interface MeasuredPair {
  note: string;
  criterion: string;
  state: "pass" | "warn" | "fail" | "stale" | "missing" | "unbacked";
  /** What made it stale. */
  changed: string[];
  /** Of a fresh result: what served it, its first finding, its file, and a hash of the review with its inputs. */
  result: { model: string | null; finding: string; file: string; version: string } | null;
}

/** A change since a task's start to which notes are judged against what. `version` is of what it was changed to. */
export interface Alteration {
  path: string;
  why: string;
  version: string;
}

export interface MeasuredReview {
  review: string;
  /** Why it cannot be judged at all. */
  problem: string | null;
  pairs: MeasuredPair[];
  altered: Alteration[];
}

/** One look at a checkout. */
export interface Measurement {
  place: Place;
  checks: (MeasuredCheck | UnmeasuredCheck)[];
  paths: MeasuredPath[];
  /** For a task with a scope: what has changed outside it since the start. Null where that cannot be told here. */
  outside_scope?: Changes | null;
  /** For a task with outputs: those that exist. */
  outputs?: string[];
  reviews?: MeasuredReview[];
  not_covered: string[];
}

/** `empty` is a run in which no test passed. `unavailable` is one that could not be set up. */
export type RunOutcome =
  "passed" | "failed" | "empty" | "timed-out" | "killed" | "interrupted" | "unavailable" | "void";

export interface TestCounts {
  /** The runners or report formats that were read. */
  formats: string[];
  passed: number;
  failed: number;
  skipped: number;
  /** The names of the first failures. */
  failures: string[];
}

export interface RunResult {
  outcome: RunOutcome;
  /** Set where the other fields do not say what happened. */
  reason: string | null;
  exit_code: number | null;
  signal: string | null;
  duration_ms: number;
  /** What changed while the command ran, which makes the run void. */
  changes: Changes | null;
  /** Null where it went by its exit status. */
  tests: TestCounts | null;
  /** What a reviewer must settle before a pass counts. */
  concerns: Concern[];
}

export interface RunEvidence {
  result: RunResult;
  log: string;
  tests: { name: string; status: "passed" | "failed" | "skipped" }[];
}

/** One check of a done task, run again; or why it could not be. */
export type Rerun = { check: string } & (
  | { run: string; command: string; declaration: Declaration | null; result: RunResult }
  | { problem: string }
);

/** The exact content of a checkout, as a commit in the ledger folder's own git store. */
export interface KeptContent {
  branch: string | null;
  /** The commit that was checked out. Null before the first commit. */
  base: string | null;
  snapshot: string;
  commit: string;
  tree: string;
  /** Files over the size limit, which the tree lacks. */
  omitted: string[];
}

/** The branch that work is merged into, and the newest of its commits that the checkout had. */
export interface Integration {
  branch: string;
  base: string;
}

/** What a task started from. */
export interface Baseline extends KeptContent {
  integration: Integration | null;
  uncommitted_tests: string[];
}

/** A file that a task changed, as git blob ids. Null where the file did not exist. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
  /** Git's, where they differ. */
  modes?: { before: string; after: string } | undefined;
}

/** Where a finished task's code is. */
export interface CodeLocation extends Place, KeptContent {
  changes: FileChange[];
  changes_total: number;
}
