// What an ecosystem does around a run of a check, so that its pass means that the tests really ran on this content.

import { realpathSync } from "node:fs";
import { delimiter } from "node:path";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import type { WatchedSource } from "./line-watch.ts";
import type { TestStatus } from "./tally.ts";

type Variables = Record<string, string | undefined>;

/** Where a check runs. All paths are absolute, except those in `files`. */
export interface RunPlace {
  root: string;
  cwd: string;
  argv: readonly string[];
  env: Readonly<Variables>;
  /** The files of the snapshot, from `root`. */
  files: readonly string[];
  /** The real paths of the clone's other worktrees. A scratch copy has none. */
  otherWorktrees: readonly string[];
}

/** A run that Vouch starts. */
export interface StartedRun extends RunPlace {
  /** The command gets these, with every change that `prepare` makes. */
  env: Variables;
  /** Whether the check is judged by its tests. For any other check, no runner needs to be asked for results. */
  readsTests: boolean;
  /** Whether `root` is a scratch copy, which must share no build output with the checkout. */
  isCopy: boolean;
  /** A temporary folder for this run alone. Reporters write into its `results/`, one `.jsonl` file for each run of a runner. */
  folder: string;
  /** Copies the ecosystem's `reporters/` folder to `folder/NAME/`, and returns that path. */
  installReporters(name: string): string;
  /**
   * Puts a shell script before `program` on the PATH, if that is installed. In the script, the PATH is as it was,
   * `$node` is Node, and `$folder` is this run's folder. Windows has no shims.
   */
  shim(program: string, script: string): void;
  /**
   * Takes on the changed files whose paths match `source`, and returns them. If there are any, their plan is written into
   * `folder`, and the log there is read after the run. Only `prepare` may call it.
   */
  watchLines(source: RegExp, folder: string): WatchedSource[];
  /** The files below `root` that match these globs and were written during the run. Only `collect` may call it. */
  written(globs: readonly string[]): string[];
}

/**
 * A reporter sets this for the processes below it, and does nothing where it is set already. So a runner that a test
 * starts, perhaps on a sample that is meant to fail, does not report as if it were the suite.
 */
export const NESTED_RUN = "VOUCH_REPORTING";

/** What a runner itself says of one of its runs, in order. A reporter writes each as a line of JSON. */
export type RunnerEvent =
  /** `runner` is a `Runner`'s name. Times are in milliseconds since 1970. */
  | { event: "begin"; runner: string; version?: string; at: number }
  /**
   * Give one for each test that the runner's own totals count, under a name that stays the same from run to run.
   * `file` is absolute or from the project's top. `retried` marks a pass that came only on a retry.
   */
  | { event: "test"; name: string; status: TestStatus; file?: string; retried?: boolean }
  /** The tests are in this file of JUnit XML. */
  | { event: "junit"; path: string }
  /**
   * Something failed that is not a test, such as a file that did not load. Give its `file`, or the `folder` of a package,
   * where that is known, so that it is told from the run's other failures. Both are absolute or from the project's top.
   */
  | { event: "failure"; file?: string; folder?: string }
  /** The runner answered from a cache. */
  | { event: "replay"; what: string }
  /** Without this, the runner counts as having stopped early. */
  | { event: "end"; at: number };

/** A variable that can select tests or load code. */
export interface VariableRule {
  /** Matches its whole name. */
  name: RegExp;
  /** Whether this value leaves alone what runs and how it is judged. Without this, every value needs review. */
  isHarmless?(value: string, place: RunPlace): boolean;
}

/** A package manager's own record of what it has installed. Installing the same packages again must not change it. */
export interface InstallRecord {
  path: string;
  /** For a folder: the source of a pattern, which picks the entries whose names are the record. */
  entries?: string;
}

/** What the module may export. It is used for every check of a project that has files of the ecosystem. */
export interface RunSupport {
  variables?: readonly VariableRule[];
  /** Whether its tools take a file for unchanged if it is older than what was built from it. */
  buildsByTime?: boolean;
  /** Asks the runners for their results, and turns off the caches that could answer in their place. */
  prepare?(run: StartedRun): void | Promise<void>;
  /** The runs of runners that have left their results elsewhere than in `results/`. */
  collect?(run: StartedRun): RunnerEvent[][] | Promise<RunnerEvent[][]>;
  /** The files of installed packages that the run used and that were changed after their installation. */
  editedPackages?(run: StartedRun): string[] | Promise<string[]>;
  /** The files of settings, outside the snapshot, that choose among the tests or let them fail. */
  narrowingSettings?(place: RunPlace): string[];
  /** `folder` is undefined for a run that a harness made. Records that do not exist yet belong here too. */
  installRecords?(place: RunPlace & { folder: string | undefined }): InstallRecord[];
  /** What is installed so that the run would load another worktree's source, and that `prepare` has not led back here. */
  linksToOtherSource?(place: RunPlace & { folder: string | undefined }): string[];
  /** Commands whose first line of output names a tool and its version. They run beside the check. */
  toolchain?(place: RunPlace): string[][];
}

/** Puts `entry` first in a variable that lists folders. */
export const prependPath = (entry: string, list: string | undefined): string =>
  [entry, list].filter(Boolean).join(delimiter);

/** Adds to a variable that holds command-line options. */
export const appendOption = (options: string | undefined, option: string): string =>
  [options, option].filter(Boolean).join(" ");

/** Where `path` really lies in another worktree, from the top of that. One worktree may lie inside another. */
export function inOtherWorktree({ root, otherWorktrees }: RunPlace, path: string): string | undefined {
  const [real, own] = [path, root].map((one) => unlessDiskFails(() => realpathSync.native(one)));
  if (real === undefined || own === undefined) return undefined;
  const [innermost] = [own, ...otherWorktrees]
    .filter((top) => pathWithin(top, real) !== undefined)
    .sort((a, b) => b.length - a.length);
  return innermost === undefined || innermost === own ? undefined : pathWithin(innermost, real);
}
